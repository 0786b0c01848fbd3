//! Confinement on Linux: Landlock for files, ports and signals, and seccomp for what Landlock or a
//! namespace does not cover.

use std::{collections::BTreeMap, error::Error, fs, io, path::Path};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, NetPort, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};
use nix::{
    libc,
    mount::{MsFlags, mount},
    sys::{
        prctl,
        resource::{Resource, getrlimit},
        socket::MsgFlags,
        statvfs::{FsFlags, statvfs},
    },
};
use seccompiler::{
    BpfProgram, SeccompAction,
    SeccompCmpArgLen::Dword,
    SeccompCmpOp::{self, Eq, MaskedEq, Ne},
    SeccompCondition, SeccompFilter, SeccompRule,
};

pub use crate::loopback::supervising;
use crate::{Network, Policy, Support, limits};

/// A descriptor that is received must not pass to a program that another thread is starting.
pub const RECEIVE_FLAGS: MsgFlags = MsgFlags::MSG_CMSG_CLOEXEC;

/// The oldest Landlock that we accept. In older ones, any file that can be read can be truncated.
const OLDEST: ABI = ABI::V3;
const NEWEST: ABI = ABI::V6;
const DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];
/// System calls that are always refused. They reach state that no namespace isolates, or get around
/// the rules on sockets.
const NEVER: [i64; 6] = [
    libc::SYS_io_uring_setup,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
];
/// System V IPC calls, which reach other processes unless the program has an IPC namespace.
const SHARED_MEMORY: [i64; 4] =
    [libc::SYS_shmat, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_semctl];
/// In a namespace of its own making, a program could mount the control groups of its user.
const MOUNTING: [i64; 3] = [libc::SYS_mount, libc::SYS_fsopen, libc::SYS_fspick];
const USUAL_FAMILIES: [i32; 4] = [libc::AF_UNIX, libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK];
/// x86-64 has a second table of system calls, whose numbers have this bit.
const X32: u32 = 0x4000_0000;
/// The bits of a socket's type that are not flags.
const SOCKET_TYPE: u64 = 0xf;

type Fault = Box<dyn Error + Send + Sync>;

/// What this kernel can enforce, or why it cannot confine a program.
pub fn support() -> Result<Support, String> {
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    strict().handle_access(AccessFs::from_all(OLDEST)).and_then(Ruleset::create).map_err(|_| {
        "Landlock is missing, switched off, or older than that of Linux 6.2".to_owned()
    })?;
    // A filter binds only the thread that installs it.
    let filtered = std::thread::spawn(|| filter_calls(&Network::Closed)).join();
    filtered
        .unwrap_or_else(|_| Err("it panicked".into()))
        .map_err(|why| format!("seccomp cannot be used: {why}"))?;
    Ok(Support {
        ports: strict().handle_access(AccessNet::ConnectTcp).is_ok(),
        signals: strict().scope(Scope::Signal).is_ok(),
    })
}

/// Confines this process and everything that it starts. This cannot be undone.
pub fn confine(policy: &Policy) -> io::Result<()> {
    drop_capabilities()?;
    restrict(policy).and_then(|()| filter_calls(&policy.network)).map_err(io::Error::other)
}

/// Makes this process the parent of any descendant that loses its own.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(prctl::set_child_subreaper(true)?)
}

/// The tasks that this process may have, by its user's limit and by its control group's.
pub fn task_limit() -> u64 {
    let of_group = ["/sys/fs/cgroup/pids.max", "/sys/fs/cgroup/pids/pids.max"].into_iter();
    let of_group = of_group.filter_map(|file| fs::read_to_string(file).ok()?.trim().parse().ok());
    let of_user = getrlimit(Resource::RLIMIT_NPROC).map(|(soft, _)| soft);
    of_group.chain(of_user).min().unwrap_or(u64::MAX)
}

/// Limits the number of tasks. It also asks the kernel to kill this process, and not the runner,
/// when memory runs out.
pub fn limit_tasks(most: u64) -> io::Result<()> {
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    limits::lower(Resource::RLIMIT_NPROC, most)
}

/// Finishes what `bwrap` has begun, as the first process in the namespaces.
pub fn seal_namespaces() -> io::Result<()> {
    // Root owns the devices and the files of `/proc`, and needs no capability to change their
    // modes. Such a change would affect the whole machine.
    if nix::unistd::geteuid().is_root() {
        for entry in fs::read_dir("/proc")?.chain(fs::read_dir("/dev")?) {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_private_to_sandbox =
                name.parse::<u32>().is_ok() || (path.starts_with("/dev") && path.is_dir());
            if !is_private_to_sandbox && !path.is_symlink() {
                make_read_only(&path)?;
            }
        }
    }
    drop_capabilities()?;
    // The program has the reaper's user, and could otherwise trace it.
    Ok(prctl::set_dumpable(false)?)
}

/// A device can still be written afterwards. Its mode and owner cannot.
fn make_read_only(path: &Path) -> nix::Result<()> {
    const NONE: Option<&str> = None;
    mount(Some(path), path, NONE, MsFlags::MS_BIND | MsFlags::MS_REC, NONE)?;
    // These have the same values in both sets of flags, and may not be cleared here.
    let kept =
        statvfs(path)?.flags() & (FsFlags::ST_NOSUID | FsFlags::ST_NODEV | FsFlags::ST_NOEXEC);
    let flags = MsFlags::MS_BIND | MsFlags::MS_REMOUNT | MsFlags::MS_RDONLY;
    mount(NONE, path, NONE, flags | MsFlags::from_bits_truncate(kept.bits()), NONE)
}

/// Refuses what namespaces do not keep apart, such as the sockets of a virtual machine's host.
pub fn filter_in_namespaces() -> io::Result<()> {
    let filter = || {
        let mut refused = always(NEVER.into_iter().chain(MOUNTING));
        refused
            .insert(libc::SYS_socket, vec![rule(&USUAL_FAMILIES.map(|family| (0, Ne, family)))?]);
        install(refused)
    };
    filter().map_err(io::Error::other)
}

fn restrict(policy: &Policy) -> Result<(), Fault> {
    let mut rules = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(OLDEST))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?;
    if matches!(policy.network, Network::Closed | Network::Ports(_)) {
        rules = rules.handle_access(AccessNet::from_all(NEWEST))?;
    }
    let mut rules = rules
        .create()?
        .add_rules(path_beneath_rules(&policy.read, AccessFs::from_read(NEWEST)))?
        // This names the one process, which keeps its id through `exec`.
        .add_rules(path_beneath_rules(["/proc/self"], AccessFs::from_read(NEWEST)))?
        .add_rules(path_beneath_rules(&policy.write, AccessFs::from_all(NEWEST)))?
        .add_rules(path_beneath_rules(DEVICES, AccessFs::from_all(NEWEST)))?;
    if let Network::Ports(ports) = &policy.network {
        for port in ports {
            rules = rules.add_rule(NetPort::new(*port, AccessNet::ConnectTcp))?;
        }
    }
    rules.restrict_self()?;
    Ok(())
}

/// System calls, each with the conditions under which it is refused. With none, it always is.
type Refused = BTreeMap<i64, Vec<SeccompRule>>;

fn always(calls: impl Iterator<Item = i64>) -> Refused {
    calls.map(|call| (call, Vec::new())).collect()
}

/// Builds a rule that matches when every condition holds. A condition is an argument's position, a
/// comparison and a value.
fn rule(conditions: &[(u8, SeccompCmpOp, i32)]) -> Result<SeccompRule, seccompiler::BackendError> {
    let each = conditions.iter().map(|(argument, op, value)| {
        SeccompCondition::new(*argument, Dword, op.clone(), *value as u64)
    });
    SeccompRule::new(each.collect::<Result<_, _>>()?)
}

fn filter_calls(network: &Network) -> Result<(), Fault> {
    let of_type = |kind| rule(&[(1, MaskedEq(SOCKET_TYPE), kind)]);
    let mut refused = always(NEVER.into_iter());
    if *network != Network::Loopback {
        refused.extend(always(SHARED_MEMORY.into_iter()));
        // A pair of datagram sockets can be aimed at any other Unix socket.
        let datagrams = vec![of_type(libc::SOCK_DGRAM)?, of_type(libc::SOCK_RAW)?];
        refused.insert(libc::SYS_socketpair, datagrams);
    }
    let sockets = match network {
        Network::Closed => Vec::new(),
        Network::Loopback => {
            // With a supervisor of its own, a program that outlived the reaper could allow any socket.
            let supervises = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
            let rules = vec![rule(&[(1, MaskedEq(supervises), supervises as i32)])?];
            refused.insert(libc::SYS_seccomp, rules);
            vec![rule(&USUAL_FAMILIES.map(|family| (0, Ne, family)))?]
        }
        Network::Open => vec![rule(
            &[libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK].map(|family| (0, Ne, family)),
        )?],
        Network::Ports(_) => {
            // Landlock sees neither a `listen` without a `bind`, nor a connection made by a send.
            refused.insert(libc::SYS_listen, Vec::new());
            for (call, flags) in
                [(libc::SYS_sendto, 3), (libc::SYS_sendmsg, 2), (libc::SYS_sendmmsg, 3)]
            {
                refused.insert(
                    call,
                    vec![rule(&[(
                        flags,
                        MaskedEq(libc::MSG_FASTOPEN as u64),
                        libc::MSG_FASTOPEN,
                    )])?],
                );
            }
            let others =
                (0..=SOCKET_TYPE as i32).filter(|kind| *kind != libc::SOCK_STREAM).map(of_type);
            let not_tcp =
                [rule(&[(0, Ne, libc::AF_INET)]), rule(&[(2, Ne, 0), (2, Ne, libc::IPPROTO_TCP)])];
            others.chain(not_tcp).collect::<Result<_, _>>()?
        }
    };
    refused.insert(libc::SYS_socket, sockets);
    refused.insert(libc::SYS_prlimit64, vec![rule(&[(0, Ne, 0)])?]);
    // A terminal that a program can type into is a way out.
    refused.insert(libc::SYS_ioctl, vec![rule(&[(1, Eq, libc::TIOCSTI as i32)])?]);
    install(refused)
}

fn install(refused: Refused) -> Result<(), Fault> {
    let denied = SeccompAction::Errno(libc::EPERM as u32);
    let arch = std::env::consts::ARCH.try_into()?;
    let program: BpfProgram =
        SeccompFilter::new(refused, SeccompAction::Allow, denied, arch)?.try_into()?;
    seccompiler::apply_filter(&program)?;
    Ok(seccompiler::apply_filter(&without_x32())?)
}

/// Refuses every x32 system call. seccompiler matches numbers one by one, so this range is written
/// as BPF by hand.
fn without_x32() -> BpfProgram {
    let step = |code: u32, jf, k| seccompiler::sock_filter { code: code as u16, jt: 0, jf, k };
    vec![
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, X32),
        step(libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
        step(libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ALLOW),
    ]
}

/// Landlock and `bwrap` also set `no_new_privs`, so root does not get them back from `exec`.
fn drop_capabilities() -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    let (header, none) = ([VERSION_3, 0], [0_u32; 6]);
    // SAFETY: the two arrays have the layout that `capset` reads, and outlive the call.
    #[expect(unsafe_code, reason = "neither the standard library nor nix has capset")]
    let result = unsafe { libc::syscall(libc::SYS_capset, header.as_ptr(), none.as_ptr()) };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
