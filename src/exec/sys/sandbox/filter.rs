//! The seccomp filter, which refuses what Landlock doesn't cover.
//!
//! It is assembled here because the seccompiler crate can neither pass a call on to a listener nor refuse
//! all calls that are newer than itself.

use std::io;
use std::mem::offset_of;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{c_long, seccomp_data, sock_filter};

use super::calls::{Action, CALLS};

/// Passed to `setpgid` in two unused arguments, by the one caller that may make a process group.
pub(super) type Password = [u32; 2];

/// The processor's architecture, as linux/audit.h numbers it.
const ARCHITECTURE: Option<u32> = match () {
    () if cfg!(target_arch = "x86_64") => Some(0xc000_003e),
    () if cfg!(target_arch = "aarch64") => Some(0xc000_00b7),
    () => None,
};

/// Newer system calls may open ways around these rules, so they fail as they would on an older
/// kernel.
const NEWEST_CALL: c_long = libc::SYS_set_mempolicy_home_node;

const ANY_CALL: c_long = u32::MAX as c_long;

const F_SETOWN_EX: u32 = 15;

/// Stands for the number of a job's first process, until that is known.
const LEADER: i32 = i32::MAX - 1;

/// These calls are reported as unknown, so that programs fall back to older calls whose arguments
/// the filter can see.
const UNKNOWN: [c_long; 2] = [libc::SYS_clone3, libc::SYS_io_uring_setup];

const UNSUPPORTED: [c_long; 7] = [
    // One `fallocate` could fill the disk between two measurements.
    libc::SYS_fallocate,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
];

const FORBIDDEN: [c_long; 26] = [
    // The network, and the sockets of local services.
    libc::SYS_socket,
    // What processes share by a key or a name, and what outlives them.
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    // Namespaces, and ways to watch or slow down the rest of the machine.
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_syslog,
    libc::SYS_inotify_add_watch,
    libc::SYS_fanotify_init,
    libc::SYS_ioprio_set,
];

/// These calls take a thread as their first argument, where 0 is the caller. With any other number
/// they only pretend to succeed: runtimes name their own threads by number, the filter can't tell
/// those from other programs' threads, and Mono complains on stdout if the call is refused.
const SCHEDULING: [c_long; 4] = [
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

/// Holds when the lower 32 bits of an argument, masked with `mask`, equal `value`.
#[derive(Clone)]
struct Condition {
    argument: usize,
    mask: u32,
    value: u32,
}

fn is(argument: usize, value: u32) -> Condition {
    Condition { argument, mask: u32::MAX, value }
}

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;

fn fail(errno: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | errno as u32
}

/// A system call, its conditions and the action to take. The first rule that fits decides.
type Rule = (c_long, Vec<Condition>, u32);

fn masked(argument: usize, mask: i32, value: i32) -> Vec<Condition> {
    vec![Condition { argument, mask: mask as u32, value: value as u32 }]
}

fn rules([first, second]: Password, landlock: u32) -> Vec<Rule> {
    let (refuse, pretend) = (fail(libc::EPERM), fail(0));
    let ioctl_of_kind =
        |kind: u8| (libc::SYS_ioctl, masked(1, 0xff00, i32::from(kind) << 8), ALLOW);
    let mut rules = vec![
        // A job stays in one process group, so that one signal ends it however fast it forks.
        (libc::SYS_setpgid, vec![is(2, first), is(3, second)], ALLOW),
        (libc::SYS_setpgid, vec![], pretend),
        (libc::SYS_setsid, vec![], pretend),
        (libc::SYS_clone, masked(0, libc::CLONE_NEWUSER, libc::CLONE_NEWUSER), refuse),
        // A pair of datagram sockets could send to any socket that has a path.
        (libc::SYS_socketpair, masked(1, 0xf, libc::SOCK_STREAM), ALLOW),
        (libc::SYS_socketpair, masked(1, 0xf, libc::SOCK_SEQPACKET), ALLOW),
        (libc::SYS_socketpair, vec![], refuse),
        (libc::SYS_setpriority, vec![is(0, 0), is(1, 0)], ALLOW),
        (libc::SYS_setpriority, vec![], refuse),
        (libc::SYS_prlimit64, vec![is(0, 0)], ALLOW),
        (libc::SYS_prlimit64, vec![], refuse),
        // Only the requests for pipes and terminals are allowed. Other requests can change a file's
        // attributes, even if the file is open only for reading.
        ioctl_of_kind(b'T'),
        (libc::SYS_ioctl, vec![], fail(libc::ENOTTY)),
    ];
    rules.extend(SCHEDULING.map(|call| (call, vec![is(0, 0)], ALLOW)));
    rules.extend(SCHEDULING.map(|call| (call, vec![], pretend)));
    rules.extend(FORBIDDEN.map(|call| (call, vec![], refuse)));
    rules.extend(UNKNOWN.map(|call| (call, vec![], fail(libc::ENOSYS))));
    rules.extend(UNSUPPORTED.map(|call| (call, vec![], fail(libc::EOPNOTSUPP))));
    if !Action::Signal.is_left_to(landlock) {
        rules.extend([
            (libc::SYS_pidfd_send_signal, vec![], fail(libc::ENOSYS)),
            // The owner of a descriptor gets a signal whenever that is ready.
            (libc::SYS_fcntl, vec![is(1, libc::F_SETOWN as u32)], refuse),
            (libc::SYS_fcntl, vec![is(1, F_SETOWN_EX)], refuse),
        ]);
    }
    rules
}

/// Before version 3, Landlock lets a file be emptied by whoever opens it without asking to write.
fn against_emptying(landlock: u32) -> Vec<Rule> {
    let access = libc::O_WRONLY | libc::O_RDWR;
    let mut rules = vec![(libc::SYS_openat2, vec![], fail(libc::ENOSYS))];
    for mode in [libc::O_RDONLY, access] {
        let empties = |flags| masked(flags, access | libc::O_TRUNC, mode | libc::O_TRUNC);
        rules.push((libc::SYS_openat, empties(2), fail(libc::EACCES)));
        #[cfg(target_arch = "x86_64")]
        rules.push((libc::SYS_open, empties(1), fail(libc::EACCES)));
    }
    if landlock < 3 { rules } else { Vec::new() }
}

fn step(code: u32, k: u32, skips_if_true: usize, skips_if_false: usize) -> sock_filter {
    sock_filter { code: code as u16, jt: skips_if_true as u8, jf: skips_if_false as u8, k }
}

/// `unknown` is the action for the calls of other architectures, and for those above `newest`.
fn program(rules: &[Rule], newest: c_long, unknown: u32) -> io::Result<Vec<sock_filter>> {
    let architecture = ARCHITECTURE
        .ok_or_else(|| io::Error::other("its processor is neither x86-64 nor ARM64"))?;
    let load =
        |offset: usize| step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset as u32, 0, 0);
    let skip_unless = |value: u32, steps| step(libc::BPF_JMP | libc::BPF_JEQ, value, 0, steps);
    let answer = |action: u32| step(libc::BPF_RET, action, 0, 0);
    let load_number = load(offset_of!(seccomp_data, nr));
    let mut program = vec![
        load(offset_of!(seccomp_data, arch)),
        skip_unless(architecture, 2),
        load_number,
        step(libc::BPF_JMP | libc::BPF_JGT, newest as u32, 0, 1),
        answer(unknown),
    ];
    for (call, conditions, action) in rules {
        program.push(skip_unless(*call as u32, conditions.len() * 3 + 2));
        for (Condition { argument, mask, value }, later) in
            conditions.iter().zip((0..conditions.len()).rev())
        {
            // Both architectures put the lower half first.
            program.push(load(offset_of!(seccomp_data, args) + 8 * argument));
            program.push(step(libc::BPF_ALU | libc::BPF_AND, *mask, 0, 0));
            program.push(skip_unless(*value, later * 3 + 1));
        }
        program.extend([answer(*action), load_number]);
    }
    program.push(answer(ALLOW));
    Ok(program)
}

/// Installs the sandbox's filter for the calling thread and its later children.
pub(super) fn install(password: Password, landlock: u32) -> io::Result<Option<OwnedFd>> {
    let alone = |action| match action {
        Action::SetMode(..) | Action::SetOwnerOrTimes(_) => fail(0),
        Action::SetLength(..) => fail(libc::EACCES),
        Action::Rename(..) | Action::Signal => ALLOW,
    };
    let filter = |passed_on: Vec<Rule>| {
        let rules = [rules(password, landlock), against_emptying(landlock), passed_on].concat();
        program(&rules, NEWEST_CALL, fail(libc::ENOSYS))
    };
    supervised(filter, |action| !action.is_left_to(landlock), alone)
}

/// Like [`install`], for a process that is only kept from changing files.
pub(super) fn install_for_writes(landlock: u32) -> io::Result<Option<OwnedFd>> {
    if ARCHITECTURE.is_none() && landlock >= 3 {
        return Ok(None);
    }
    let is_passed_on = |action: Action| {
        !matches!(action, Action::Signal | Action::Rename(..)) && !action.is_left_to(landlock)
    };
    let alone = |action| match action {
        Action::SetLength(..) => fail(libc::EACCES),
        _ => ALLOW,
    };
    let filter =
        |passed_on| program(&[against_emptying(landlock), passed_on].concat(), ANY_CALL, ALLOW);
    supervised(filter, is_passed_on, alone)
}

/// Gives the listener on which `supervisor` receives the calls that are passed on. A process can have only
/// one, so if another program holds it, there is none, and `alone` answers those calls.
fn supervised(
    filter: impl Fn(Vec<Rule>) -> io::Result<Vec<sock_filter>>,
    is_passed_on: impl Fn(Action) -> bool,
    alone: fn(Action) -> u32,
) -> io::Result<Option<OwnedFd>> {
    let answering = |answer: fn(Action) -> u32| {
        let calls = CALLS.iter().filter(|(_, action)| is_passed_on(*action));
        filter(calls.map(|(call, action)| (*call, vec![], answer(*action))).collect())
    };
    let mut steps = answering(|_| libc::SECCOMP_RET_USER_NOTIF)?;
    let listening = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // From Linux 5.19, this flag keeps a signal from interrupting a call that is being answered.
    let listener = load(&mut steps, listening | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV);
    match listener.or_else(|_| load(&mut steps, listening)) {
        // SAFETY: with this flag, the result is a new descriptor.
        Ok(listener) => Ok(Some(unsafe { OwnedFd::from_raw_fd(listener) })),
        Err(_) => load(&mut answering(alone)?, 0).map(|_| None).map_err(|error| {
            io::Error::other(format!("its kernel refuses the seccomp filter: {error}"))
        }),
    }
}

/// Lets a job signal only its first process and its whole group. It serves where there is no supervisor, and
/// Landlock doesn't cover signals.
pub(super) struct SignalFilter(Vec<sock_filter>);

impl SignalFilter {
    pub(super) fn new() -> io::Result<Self> {
        let calls = CALLS.iter().filter(|(_, action)| matches!(action, Action::Signal));
        let rules = calls.flat_map(|&(call, _)| {
            let own = [0, LEADER, -LEADER].map(|target| (call, vec![is(0, target as u32)], ALLOW));
            own.into_iter().chain([(call, vec![], fail(libc::EPERM))])
        });
        program(&Vec::from_iter(rules), ANY_CALL, ALLOW).map(Self)
    }

    /// The caller is the job's first process. This allocates nothing.
    pub(super) fn apply(&self) -> bool {
        let (leader, mut steps) = (std::process::id() as i32, [step(0, 0, 0, 0); 128]);
        for (instruction, model) in steps.iter_mut().zip(&self.0) {
            let k = model.k as i32;
            let k = if [LEADER, -LEADER].contains(&k) { k.signum() * leader } else { k };
            *instruction = sock_filter { k: k as u32, ..*model };
        }
        steps.get_mut(..self.0.len()).is_some_and(|steps| load(steps, 0).is_ok())
    }
}

fn load(steps: &mut [sock_filter], flags: libc::c_ulong) -> io::Result<i32> {
    let program = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    // Without this flag, some kernels slow filtered programs down to guard them against Spectre.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the program is live during the call.
    match unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program)
    } {
        ..0 => Err(io::Error::last_os_error()),
        result => Ok(result as i32),
    }
}
