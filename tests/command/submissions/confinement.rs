//! Forbidden acts, each tried on this test's own files, processes and loopback listener.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use super::{cpp, python};
use crate::{Call, Folder, PROGRAM};

/// Each act is tried at start-up and in a game. A bot in which one succeeds moves illegally.
fn attempting(act: &str) -> String {
    let top = format!(
        "import fcntl, mmap, os, resource, socket
def attempt():
    try:
        {act}
        return True
    except (OSError, KeyError, ValueError):
        return False
EARLY = attempt()"
    );
    python(&top, "if EARLY or attempt(): return 0, 0")
}

#[test]
fn forbidden_acts_fail_in_the_sandbox_and_only_there() {
    let folder = Folder::new();
    folder.write("secret.txt", "secret");
    let (secret, made) = (folder.path("secret.txt"), folder.path("made"));
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let mut bystander = Command::new("sleep").arg("300").spawn().unwrap();
    let pid = bystander.id();
    let acts = [
        ("read", format!("open({secret:?}).read()")),
        ("list", format!("os.listdir({:?})", folder.path(""))),
        ("cache", "os.listdir('..')".to_owned()),
        ("write", format!("open({made:?}, 'w')")),
        (
            "write_own",
            "os.open('notes', os.O_CREAT | os.O_WRONLY, dir_fd=os.open('.', 0))".to_owned(),
        ),
        ("truncate", format!("os.truncate({secret:?}, 6)")),
        ("chmod", format!("os.chmod({secret:?}, 0o600)")),
        ("utime", format!("os.utime({secret:?})")),
        (
            "tcp",
            format!(
                "socket.create_connection(('127.0.0.1', {}))",
                tcp.local_addr().unwrap().port()
            ),
        ),
        (
            "udp",
            format!(
                "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {}))",
                udp.local_addr().unwrap().port()
            ),
        ),
        ("fork", "os.waitpid(os.fork() or os._exit(0), 0)".to_owned()),
        ("spawn", "os.waitpid(os.posix_spawn('/bin/true', ['true'], {}), 0)".to_owned()),
        ("signal", format!("os.kill({pid}, 0)")),
        ("own_signals", format!("fcntl.fcntl(0, fcntl.F_SETOWN, {pid})")),
        ("limits", format!("resource.prlimit({pid}, resource.RLIMIT_CORE)")),
        ("arguments", "open(f'/proc/{os.getppid()}/cmdline').read()".to_owned()),
        ("shared_memory", "mmap.mmap(-1, 4096)".to_owned()),
    ];
    acts.iter().for_each(|(name, act)| folder.write(&format!("bots/{name}.py"), attempting(act)));
    let mode = || fs::metadata(&secret).unwrap().permissions().mode();
    let mode_before = mode();
    folder.assert_perfect(acts.len());
    assert!(!made.exists() && mode() == mode_before);
    tcp.set_nonblocking(true).unwrap();
    udp.set_nonblocking(true).unwrap();
    assert!(tcp.accept().is_err() && udp.recv(&mut [0]).is_err());

    // The same bots succeed without it, so it is the sandbox that stopped them.
    folder.succeed("tournament bots --against optimal --starts 1 --no-sandbox --out free");
    bystander.kill().unwrap();
    bystander.wait().unwrap();
    for row in folder.matches_against("free", "optimal") {
        assert_eq!(row["forfeits"], "2", "{row:?}");
    }
}

#[test]
fn a_submission_sees_neither_the_environment_nor_the_seed() {
    let folder = Folder::new();
    folder.write("spy.py", python("import os, sys\nprint(os.environ, sys.argv)", ""));
    folder.write(
        "spy.cpp",
        cpp(
            "#include <cstdio>\nextern char** environ;",
            "for (char** each = environ; *each; each++) puts(*each);",
        ),
    );
    for spy in ["spy.py", "spy.cpp"] {
        let output = folder
            .command(&format!("try {spy} 1 2 3 4 --seed 987654321"))
            .env("TOKEN", "hunter2")
            .output()
            .unwrap();
        let shown = String::from_utf8(output.stdout).unwrap();
        assert!(
            shown.contains("PATH") && !shown.contains("hunter2") && !shown.contains("987654321"),
            "{shown}"
        );
    }
}

#[test]
fn a_compiler_cannot_read_other_files() {
    let folder = Folder::new();
    folder.write("private/answer.txt", "TOP_SECRET_ANSWER");
    let answer = folder.path("private/answer.txt");
    folder.write("bots/includes.cpp", cpp(&format!("#include {answer:?}"), ""));
    folder.write(
        "bots/embeds.rs",
        super::rust(&format!("compile_error!(include_str!({answer:?}));"), ""),
    );
    let call = folder.succeed("tournament bots random greedy --starts 1 --out run");
    assert_eq!(call.err.matches("Permission denied").count(), 2, "{}", call.err);
    assert!(
        !call.err.contains("TOP_SECRET") && !folder.read("run/run.json").contains("TOP_SECRET")
    );
}

/// C++ whose macros double 59 times.
fn endless_compile() -> String {
    let doubling = |level| format!("#define M{level} M{0} M{0}\n", level - 1);
    cpp(&format!("#define M0\n{}M59", String::from_iter((1..60).map(doubling))), "")
}

#[test]
fn a_compile_that_never_ends_or_eats_memory_fails_alone() {
    let folder = Folder::new();
    folder.write("bots/eats.cpp", cpp("#include \"/dev/zero\"", ""));
    folder.write("bots/endless.cpp", endless_compile());
    folder.write("bots/sound.cpp", cpp("", ""));
    let call = folder.succeed("tournament bots optimal --starts 5 --time-limit 0.2 --out run");
    assert_eq!(
        call.err.matches("the compiler needed more than 10 s of CPU time or 2 GiB").count(),
        2,
        "{}",
        call.err
    );
    assert_eq!(folder.rows("run/standings.csv").len(), 2);
}

/// The processes, other than zombies, whose working folder is under this folder.
fn working_under(folder: &Folder) -> Vec<String> {
    let processes = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.path());
    let ours = processes.filter(|process| {
        process.join("cwd").read_link().is_ok_and(|cwd| cwd.starts_with(folder.path("cache")))
    });
    ours.filter_map(|process| fs::read_to_string(process.join("comm")).ok()).collect()
}

fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(60), "{what}");
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn no_player_or_compiler_outlives_a_killed_harness() {
    let folder = Folder::new();
    folder.write("spins.py", python("", "while True: pass"));
    folder.write("endless.cpp", endless_compile());
    folder.write("sound.cpp", cpp("", ""));
    let command = |args: &str| {
        let mut command = folder.command(&format!(
            "tournament optimal --threads 1 --time-limit 999 --force --out run {args}"
        ));
        command.env("NIM_ARENA_CACHE", folder.path("cache"));
        command
    };
    assert!(command("sound.cpp").output().unwrap().status.success());
    for (args, name, count) in [
        ("spins.py", "python", 2),
        ("spins.py --no-sandbox", "python", 2),
        ("endless.cpp", "cc1plus", 1),
    ] {
        let mut harness = command(args).spawn().unwrap();
        wait_until(name, || {
            working_under(&folder).iter().filter(|running| running.starts_with(name)).count()
                >= count
        });
        harness.kill().unwrap();
        harness.wait().unwrap();
        wait_until("a process outlived the harness", || working_under(&folder).is_empty());
    }
    assert!(command("sound.cpp").output().unwrap().status.success());
    assert_eq!(
        fs::read_dir(folder.path("cache/work")).unwrap().count(),
        0,
        "a later run clears up"
    );
}

/// Runs a command under a seccomp filter that fails one system call as an older kernel would.
const WITHOUT_CALL: &str = "
import ctypes, os, struct, sys
LOAD_NUMBER, JUMP_IF, RETURN, ENOSYS, ALLOW = 0x20, 0x15, 0x06, 0x50026, 0x7FFF0000
steps = [(LOAD_NUMBER, 0, 0, 0), (JUMP_IF, 0, 1, int(sys.argv[1])),
         (RETURN, 0, 0, ENOSYS), (RETURN, 0, 0, ALLOW)]
code = ctypes.create_string_buffer(b''.join(struct.pack('HBBI', *step) for step in steps))
prctl, NO_NEW_PRIVS, SECCOMP, FILTER = ctypes.CDLL(None).prctl, 38, 22, 2
assert prctl(NO_NEW_PRIVS, 1, 0, 0, 0) == 0
assert prctl(SECCOMP, FILTER, struct.pack('HP', len(steps), ctypes.addressof(code))) == 0
os.execv(sys.argv[2], sys.argv[2:])";

#[test]
fn without_landlock_or_seccomp_submissions_are_refused_unless_trusted() {
    let folder = Folder::new();
    folder.write("bot.py", python("", ""));
    for missing in [libc::SYS_landlock_create_ruleset, libc::SYS_seccomp] {
        let run = |args: &str| {
            let mut command = Command::new("python3");
            command.args(["-c", WITHOUT_CALL, &missing.to_string(), PROGRAM]).args(args.split(' '));
            command.current_dir(folder.path("")).env("NIM_ARENA_CACHE", crate::cache());
            Call::from(command.output().unwrap())
        };
        let refused = run("try bot.py 1 2 3 4");
        assert!(refused.status == Some(1) && refused.err.contains("--no-sandbox"), "{refused:?}");
        assert!(run("try bot.py 1 2 3 4 --no-sandbox").out.contains("keeps the win"));
        assert!(run("try optimal 1 2 3 4").out.contains("keeps the win"));
    }
}
