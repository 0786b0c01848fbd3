//! A policy as Linux takes it: Landlock for files, ports and signals, and seccomp for what that misses.

use std::{collections::BTreeMap, error::Error, io};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, NetPort, Ruleset, RulesetAttr,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};
use nix::libc;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen::Dword, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use crate::{Network, Policy, Support};

/// Before this one, any file that can be read can be truncated.
const OLDEST: ABI = ABI::V3;
const NEWEST: ABI = ABI::V6;
const DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/full"];
/// Ways to reach other processes, or to get around the rules on sockets.
const NEVER: [i64; 10] = [
    libc::SYS_io_uring_setup,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    libc::SYS_shmat,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_semctl,
];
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
    let filtered = std::thread::spawn(|| filter_calls(Network::Closed)).join();
    filtered
        .unwrap_or_else(|_| Err("it panicked".into()))
        .map_err(|why| format!("seccomp cannot be used: {why}"))?;
    Ok(Support {
        ports: strict().handle_access(AccessNet::ConnectTcp).is_ok(),
        signals: strict().scope(Scope::Signal).is_ok(),
    })
}

/// Binds this process and all that it starts, for good.
pub fn confine(policy: &Policy) -> io::Result<()> {
    drop_capabilities()?;
    restrict(policy).and_then(|()| filter_calls(policy.network)).map_err(io::Error::other)
}

/// Makes this process the parent of any descendant that loses its own.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(nix::sys::prctl::set_child_subreaper(true)?)
}

fn restrict(policy: &Policy) -> Result<(), Fault> {
    let mut rules = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(OLDEST))?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(NEWEST))?
        .scope(Scope::from_all(NEWEST))?;
    if policy.network != Network::Open {
        rules = rules.handle_access(AccessNet::from_all(NEWEST))?;
    }
    let mut rules = rules
        .create()?
        .add_rules(path_beneath_rules(&policy.read, AccessFs::from_read(NEWEST)))?
        // This names the one process, which keeps its id through `exec`.
        .add_rules(path_beneath_rules(["/proc/self"], AccessFs::from_read(NEWEST)))?
        .add_rules(path_beneath_rules(&policy.write, AccessFs::from_all(NEWEST)))?
        .add_rules(path_beneath_rules(DEVICES, AccessFs::from_all(NEWEST)))?;
    if let Network::Port(port) = policy.network {
        rules = rules.add_rule(NetPort::new(port, AccessNet::ConnectTcp))?;
    }
    rules.restrict_self()?;
    Ok(())
}

fn filter_calls(network: Network) -> Result<(), Fault> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let rule = |conditions: &[(u8, SeccompCmpOp, i32)]| {
        let each = conditions.iter().map(|(argument, op, value)| {
            SeccompCondition::new(*argument, Dword, op.clone(), *value as u64)
        });
        SeccompRule::new(each.collect::<Result<_, _>>()?)
    };
    let of_type = |kind| rule(&[(1, MaskedEq(SOCKET_TYPE), kind)]);
    // A call with no rules is always refused.
    let mut refused = BTreeMap::from(NEVER.map(|call| (call, Vec::new())));
    // A pair of datagram sockets can be aimed at any other Unix socket.
    refused
        .insert(libc::SYS_socketpair, vec![of_type(libc::SOCK_DGRAM)?, of_type(libc::SOCK_RAW)?]);
    let sockets = match network {
        Network::Closed => Vec::new(),
        Network::Open => vec![rule(
            &[libc::AF_INET, libc::AF_INET6, libc::AF_NETLINK].map(|family| (0, Ne, family)),
        )?],
        Network::Port(_) => {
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

    let (denied, arch) =
        (SeccompAction::Errno(libc::EPERM as u32), std::env::consts::ARCH.try_into()?);
    let program: BpfProgram =
        SeccompFilter::new(refused, SeccompAction::Allow, denied, arch)?.try_into()?;
    seccompiler::apply_filter(&program)?;
    Ok(seccompiler::apply_filter(&without_x32())?)
}

/// seccompiler matches numbers one by one, so this range needs four instructions of its own.
fn without_x32() -> BpfProgram {
    let step = |code: u32, jf, k| seccompiler::sock_filter { code: code as u16, jt: 0, jf, k };
    vec![
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE | libc::BPF_K, 1, X32),
        step(libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
        step(libc::BPF_RET | libc::BPF_K, 0, libc::SECCOMP_RET_ALLOW),
    ]
}

/// Landlock also sets `no_new_privs`, so root does not get them back from `exec`.
fn drop_capabilities() -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    let (header, none) = ([VERSION_3, 0], [0_u32; 6]);
    // SAFETY: the two arrays have the layout that `capset` reads, and outlive the call.
    #[expect(unsafe_code, reason = "neither the standard library nor nix has capset")]
    let result = unsafe { libc::syscall(libc::SYS_capset, header.as_ptr(), none.as_ptr()) };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
