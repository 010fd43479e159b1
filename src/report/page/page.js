
'use strict';
const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId('result').textContent);
const PAGE = 200;
const OPENED = 5;
const failed = (c) => c.verdict !== 'AC' && c.verdict !== 'SKIP';

/** Strings among the children become text nodes, so nothing from the result is ever markup. */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

const visible = (text) => text.replace(/[^\P{C}\n]/gu, (c) => `\\u{${c.codePointAt(0).toString(16)}}`);
const short = (number) => String(Number(number.toPrecision(3)));
const showTime = (ms) => (ms < 1000 ? `${short(ms)} ms` : `${short(ms / 1000)} s`);
const showMemory = (kib) => (kib < 2 ** 20 ? `${short(kib / 1024)} MiB` : `${short(kib / 2 ** 20)} GiB`);

function sideBySide(lines) {
  const grid = make('div', 'diff', make('span', ''), make('b', 'expected', 'expected'), make('span', ''), make('b', 'actual', 'actual'));
  const cells = (line) => {
    if (!line) return [make('span', ''), make('span', '')];
    const [before, marked, after] = line.parts;
    return [make('span', 'dim', line.line), make('span', line.side, before, make('mark', '', marked), after)];
  };
  let sides = { expected: [], actual: [] };
  const flush = () => {
    for (let i = 0; i < Math.max(sides.expected.length, sides.actual.length); i++) {
      grid.append(...cells(sides.expected[i]), ...cells(sides.actual[i]));
    }
    sides = { expected: [], actual: [] };
  };
  for (const line of lines) {
    if (line.side in sides) {
      sides[line.side].push(line);
      continue;
    }
    flush();
    grid.append(...(line.side === 'cut' ? [make('span', 'cut dim', line.parts[0])] : [...cells(line), ...cells(line)]));
  }
  flush();
  return grid;
}

function body(c) {
  const part = (label, content, className = '') => make('div', className, make('h2', '', label), content);
  const text = (string) => make('pre', '', visible(string));
  const parts = [make('p', 'wide', visible(c.message ?? ''))];
  if (c.detail) {
    if (c.detail.diff.length) parts.push(part('diff', sideBySide(c.detail.diff), 'wide'));
    const notes = [...c.detail.notes].sort((a, b) => (b.label === 'explain') - (a.label === 'explain'));
    parts.push(part('input', text(c.detail.input)), ...notes.map((note) => part(note.label, text(note.text))));
  }
  if (c.verdict !== 'JE' && c.verdict !== 'CE') {
    const file = /^[\w./+-]+$/.test(c.file) ? c.file : `'${c.file.replaceAll("'", "'\\''")}'`;
    parts.push(part('rerun', text(run.setup.rerun.join(` ${file} `)), 'wide'));
  }
  return make('div', 'body', ...parts);
}

function row(c, index) {
  const cells = [
    make('b', c.verdict, c.verdict),
    make('span', '', visible(c.name)),
    make('span', 'dim', c.memory_kib ? showTime(c.cpu_ms) : ''),
    make('span', 'dim', c.memory_kib ? showMemory(c.memory_kib) : ''),
    make('span', c.warning ? 'close' : 'dim', visible(c.message ?? c.warning ?? '')),
  ];
  cells[1].title = c.name;
  if (!failed(c) || run.build_error || run.error) return make('div', 'case row', ...cells);
  const details = make('details', 'case', make('summary', 'row', ...cells));
  const fill = () => details.children.length > 1 || details.append(body(c));
  details.addEventListener('toggle', fill);
  if (index < OPENED) details.open = Boolean(fill() ?? true);
  return details;
}

const view = { verdict: 'all', matching: [], shown: 0 };
const failuresFirst = [...run.cases].sort((a, b) => failed(b) - failed(a));

function showMore() {
  const next = view.matching.slice(view.shown, view.shown + PAGE);
  byId('cases').append(...next.map((c, i) => row(c, view.shown + i)));
  view.shown += next.length;
  byId('more').hidden = view.shown === view.matching.length;
  byId('count').textContent = `showing ${view.shown} of ${view.matching.length}`;
}

function filter() {
  const part = byId('name').value.toLowerCase();
  view.matching = failuresFirst.filter((c) => ['all', c.verdict].includes(view.verdict) && c.name.toLowerCase().includes(part));
  view.shown = 0;
  for (const button of byId('verdicts').children) button.setAttribute('aria-pressed', button.value === view.verdict);
  byId('cases').replaceChildren();
  showMore();
}

/** With more cases than pixels, a bar stands for the worst of its cases. The scale is a square root, so small uses show. */
function chart(canvas, used, limit, show) {
  const [width, height, top] = [canvas.clientWidth, canvas.clientHeight, 22];
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = canvas.getContext('2d');
  pen.scale(devicePixelRatio, devicePixelRatio);
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);
  const share = (c) => (c[limit] ? c[used] / c[limit] : 0);
  const y = (part) => height - Math.sqrt(Math.min(part, 1.2)) * (height - top);
  const count = Math.min(run.cases.length, Math.floor(width / 2));
  const bars = [];
  run.cases.forEach((c, i) => {
    const at = Math.floor((i * count) / run.cases.length);
    if (!bars[at] || (failed(c) - failed(bars[at]) || share(c) - share(bars[at])) > 0) bars[at] = c;
  });
  const left = 44;
  const step = (width - left) / count;
  bars.forEach((c, at) => {
    pen.fillStyle = colour(failed(c) ? 'bad' : c.warning ? 'limit' : 'good');
    pen.fillRect(left + at * step, Math.min(y(share(c)), height - 2), step > 4 ? Math.min(step - 1, 30) : step, height);
  });
  pen.fillStyle = colour('dim');
  pen.font = '11px system-ui, sans-serif';
  for (const part of [1, 0.25, 0.01]) {
    pen.globalAlpha = part === 1 ? 1 : 0.35;
    pen.fillRect(left, y(part), width, 1);
    pen.globalAlpha = 1;
    pen.fillText(part === 1 ? 'limit' : `${part * 100}%`, 8, y(part) + 4);
  }
  const under = (event) => bars[Math.floor((event.offsetX - left) / step)];
  canvas.onmousemove = (event) => {
    const c = under(event);
    canvas.title = c ? `${c.verdict} ${c.name}: ${show(c[used])} of ${show(c[limit])}` : '';
  };
  canvas.onclick = (event) => {
    [byId('name').value, view.verdict] = [under(event)?.name ?? '', 'all'];
    filter();
  };
}

function drawCharts() {
  chart(byId('time'), 'cpu_ms', 'time_limit_ms', showTime);
  chart(byId('memory'), 'memory_kib', 'memory_limit_kib', showMemory);
}

const { total, passed, failed: failures, skipped } = run.summary;
const trouble = run.error ?? run.build_error ?? (run.interrupted ? 'interrupted' : '');
byId('summary').textContent = document.title = `${passed} passed, ${failures} failed${skipped ? `, ${skipped} skipped` : ''}`;
byId('summary').className = passed === total && total > 0 && !trouble ? 'AC' : 'WA';
const limits = `${showTime(run.setup.time_limit_ms)}, ${showMemory(run.setup.memory_limit_kib)}`;
const facts = [run.setup.settings, `solution ${run.setup.solution}`, limits, `total ${showTime(run.wall_ms)}`];
byId('setup').textContent = run.setup.solution && visible(facts.filter(Boolean).join(' · '));
byId('trouble').textContent = visible(trouble);
byId('trouble').hidden = !trouble;
if (run.score) {
  const scoreRow = (cell, name, { points, max }) => {
    const colour = max === null || points >= max ? 'AC' : points ? 'close' : 'WA';
    return make('tr', '', make(cell, '', visible(name)), make(cell, colour, max === null ? `${points}` : `${points} of ${max}`));
  };
  byId('score').append(scoreRow('th', 'Score', run.score), ...run.score.groups.map((group) => scoreRow('td', group.name, group)));
  byId('score').hidden = false;
}
byId('notes').append(...(run.notes ?? []).map((note) => make('p', '', visible(note))));
for (const verdict of ['all', ...new Set(failuresFirst.map((c) => c.verdict))]) {
  const button = make('button', verdict, `${verdict} ${run.cases.filter((c) => ['all', c.verdict].includes(verdict)).length}`);
  button.value = verdict;
  button.onclick = () => {
    view.verdict = verdict;
    filter();
  };
  byId('verdicts').append(button);
}
byId('name').oninput = filter;
byId('more').onclick = showMore;
addEventListener('resize', drawCharts);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawCharts);
filter();
drawCharts();
