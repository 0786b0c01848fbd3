//! Loopback and nothing more, for a program that shares the runner's network.
//!
//! A seccomp filter stops each call that makes an IPv4 socket. The reaper makes that socket itself,
//! binds it to the device `lo`, and hands it over. Only a capability can undo that binding. UDP and
//! IPv6 are refused, because they can choose another device for each packet.

#![expect(unsafe_code, reason = "no safe library has seccomp's notifications")]

use std::{
    ffi::OsString,
    io,
    mem::{offset_of, zeroed},
    os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd},
};

use nix::{
    errno::Errno,
    libc::{self, seccomp_data, seccomp_notif, seccomp_notif_addfd, seccomp_notif_resp},
    sys::{
        prctl,
        socket::{AddressFamily, SockFlag, SockType, setsockopt, socket, sockopt::BindToDevice},
    },
};

/// Calls `start` on a thread of its own, and answers for the sockets of whatever that starts.
pub fn supervising<T: Send>(start: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    // A filter binds only the thread that installs it, and that thread's children.
    let filtered = || Ok::<_, io::Error>((install_filter()?, start()?));
    let outcome = std::thread::scope(|scope| scope.spawn(filtered).join());
    let (calls, started) = outcome.map_err(|_| io::Error::other("a thread panicked"))??;
    // A call is gone if a signal has interrupted it, or its process has ended.
    std::thread::spawn(move || {
        while matches!(answer_next(&calls), Ok(()) | Err(Errno::EINTR | Errno::ENOENT)) {}
    });
    Ok(started)
}

/// Returns the descriptor on which the stopped calls arrive. The program's other filters refuse
/// every other table of system calls, so this one need not look at the architecture.
fn install_filter() -> io::Result<OwnedFd> {
    let step = |code: u32, jt, jf, k| libc::sock_filter { code: code as u16, jt, jf, k };
    let load =
        |offset: usize| step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0, offset as u32);
    let skip_unless =
        |value: i64, steps| step(libc::BPF_JMP | libc::BPF_JEQ, 0, steps, value as u32);
    let decide = |action| step(libc::BPF_RET, 0, 0, action);
    let mut steps = [
        load(offset_of!(seccomp_data, nr)),
        skip_unless(libc::SYS_socket, 5),
        load(offset_of!(seccomp_data, args)),
        skip_unless(libc::AF_INET.into(), 1),
        decide(libc::SECCOMP_RET_USER_NOTIF),
        skip_unless(libc::AF_INET6.into(), 1),
        // This is how a kernel without IPv6 answers, so programs go on to IPv4.
        decide(libc::SECCOMP_RET_ERRNO | libc::EAFNOSUPPORT as u32),
        decide(libc::SECCOMP_RET_ALLOW),
    ];
    let filter = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    let flags =
        libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
    prctl::set_no_new_privs()?;
    // SAFETY: the filter and its steps outlive the call, whose result is a new descriptor.
    unsafe {
        let made = libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &filter);
        Ok(OwnedFd::from_raw_fd(Errno::result(made)? as RawFd))
    }
}

fn answer_next(calls: &OwnedFd) -> nix::Result<()> {
    // SAFETY: it holds only numbers, and the kernel wants them all zero.
    let mut call: seccomp_notif = unsafe { zeroed() };
    control(calls, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call)?;
    hand_over_socket(calls, &call).or_else(|why| {
        let mut refusal =
            seccomp_notif_resp { id: call.id, val: 0, error: -(why as i32), flags: 0 };
        control(calls, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut refusal)
    })
}

fn hand_over_socket(calls: &OwnedFd, call: &seccomp_notif) -> nix::Result<()> {
    let [_, kind, protocol, ..] = call.data.args.map(|argument| argument as i32);
    let flags = SockFlag::from_bits_truncate(kind);
    if kind != libc::SOCK_STREAM | flags.bits() || ![0, libc::IPPROTO_TCP].contains(&protocol) {
        return Err(Errno::EPROTONOSUPPORT);
    }
    let made = socket(AddressFamily::Inet, SockType::Stream, flags, None)?;
    setsockopt(&made, BindToDevice, &OsString::from("lo"))?;
    let mut gift = seccomp_notif_addfd {
        id: call.id,
        flags: libc::SECCOMP_ADDFD_FLAG_SEND as u32,
        srcfd: made.as_raw_fd().cast_unsigned(),
        newfd: 0,
        newfd_flags: (kind & libc::SOCK_CLOEXEC).cast_unsigned(),
    };
    control(calls, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut gift)
}

fn control<T>(calls: &OwnedFd, request: libc::Ioctl, argument: &mut T) -> nix::Result<()> {
    // SAFETY: each caller passes the structure that its request takes.
    let result = unsafe { libc::ioctl(calls.as_raw_fd(), request, std::ptr::from_mut(argument)) };
    Errno::result(result).map(drop)
}
