//! A real browser, with a mouse and a keyboard, driven through its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, wait_until};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --user-data-dir=../profile --remote-debugging-pipe";

/// For the expressions of tests.
const HELPERS: &str = "var all = (s) => [...document.querySelectorAll(s)], one = (s) => all(s)[0],
    texts = (s) => all(s).map((own) => own.textContent), box = (s) => one(s).getBoundingClientRect();";

pub struct Browser<'a> {
    sandbox: &'a Sandbox,
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
}

impl<'a> Browser<'a> {
    pub fn on(sandbox: &'a Sandbox, page: &str) -> Self {
        let as_root = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
        let line =
            format!("sh -c 'exec chromium {FLAGS} {as_root} 3<&0 4>&1 </dev/null >/dev/null'");
        let mut child = sandbox.command(&line).stderr(Stdio::null()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Self { sandbox, child, replies, session: Value::Null, calls: 0 };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser
            .call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        browser.session = attached["sessionId"].clone();
        browser.resize(1200).open(page);
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        write!(self.child.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            let reply: Value =
                serde_json::from_slice(bytes.strip_suffix(b"\0").expect("the browser has ended"))
                    .unwrap();
            if reply["id"] == self.calls {
                assert_eq!(reply.get("error"), None, "{method}");
                return reply["result"].clone();
            }
        }
    }

    pub fn open(&mut self, page: &str) -> &mut Self {
        let url = format!("file://{}", self.sandbox.path(page).display());
        self.call("Page.navigate", json!({"url": url}));
        self.wait_for(&format!("location.href === '{url}' && document.readyState === 'complete'"))
    }

    pub fn resize(&mut self, width: u32) -> &mut Self {
        let screen =
            json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self
    }

    #[track_caller]
    pub fn get(&mut self, expression: &str) -> Value {
        let request =
            json!({"expression": format!("{HELPERS}{expression}"), "returnByValue": true});
        let reply = self.call("Runtime.evaluate", request);
        assert_eq!(reply.get("exceptionDetails"), None, "{expression}");
        reply["result"]["value"].clone()
    }

    #[track_caller]
    pub fn sees(&mut self, expression: &str, wanted: impl Into<Value>) -> &mut Self {
        assert_eq!(self.get(expression), wanted.into(), "{expression}");
        self
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) -> &mut Self {
        wait_until(condition, || self.get(condition) == true);
        self
    }

    /// In the middle of the first element that the selector matches.
    #[track_caller]
    pub fn click(&mut self, selector: &str) -> &mut Self {
        let middle = self.get(&format!(
            "one(`{selector}`).scrollIntoView({{block: 'nearest'}}); var b = box(`{selector}`); [b.x + b.width / 2, b.y + b.height / 2]"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": middle[0], "y": middle[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
        self
    }

    /// Key by key. A tab is the Tab key, and `\r` is Enter.
    pub fn types(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            for kind in ["keyDown", "keyUp"] {
                let code = if key.is_control() { u32::from(key) } else { 0 };
                let name = match key {
                    '\t' => "Tab".into(),
                    '\r' => "Enter".into(),
                    _ => key.to_string(),
                };
                self.call(
                    "Input.dispatchKeyEvent",
                    json!({"type": kind, "text": key, "key": name, "windowsVirtualKeyCode": code}),
                );
            }
        }
        self
    }
}

/// It ends when its pipe closes.
impl Drop for Browser<'_> {
    fn drop(&mut self) {
        let _ = self.child.wait();
    }
}
