"""The command through Python, and long work beside threads, signals and forks."""

import json
import os
import pty
import select
import signal
import subprocess
import sys
import termios
from pathlib import Path
from subprocess import PIPE

import pytest
from conftest import COMMAND, corpus, table

import tots

TEXTS, _ = corpus(3)
PATIENCE = 120


@pytest.fixture(autouse=True)
def heed_ctrl_c():
    """A shell's background job ignores it, and so would every process that the tests start."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def python(code):
    """Runs code in a new process, which can import this folder's modules."""
    options = {"cwd": Path(__file__).parent, "timeout": PATIENCE, "capture_output": True, "text": True}
    done = subprocess.run([sys.executable, "-c", code], check=False, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


@pytest.mark.parametrize("command", [[COMMAND], [sys.executable, "-m", "tots"]])
def test_the_command_has_its_name_and_statuses(command):
    assert subprocess.check_output([*command, "--version"], text=True) == f"tots {tots.__version__}\n"
    wrong = subprocess.run([*command, "classify"], check=False, capture_output=True, text=True)
    assert wrong.returncode == 2 and "Usage: tots classify" in wrong.stderr
    check = [*command, "classify", "-", "--expect", "advanced"]
    assert subprocess.run(check, input=b"We had a good day. " * 9, check=False).returncode == 1


def test_the_command_starts_without_numpy():
    assert python("import sys, tots.__main__; print('numpy' in sys.modules)") == "False"


def test_only_the_estimators_need_scikit_learn():
    printed = python("""
import pydoc, sys
sys.modules["sklearn"] = None
import tots
from tots import *
pydoc.render_doc(tots)
print(load("reading-level").predict(["We had a good day. " * 9])[0])
try:
    tots.TotsClassifier
except ImportError as error:
    print(error)
""")
    assert printed.startswith("elementary\ntots.TotsClassifier needs scikit-learn")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_need_not_be_utf_8(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.txt")
    path.write_text(TEXTS[0])
    assert json.loads(subprocess.check_output([COMMAND, "classify", path, "--format", "jsonl"]))["label"]


def test_a_closed_pipe_is_no_error(tmp_path):
    texts = table(tmp_path / "texts.jsonl", text=TEXTS * 500)
    with subprocess.Popen([COMMAND, "series", texts, "--format", "csv"], stdout=PIPE, stderr=PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(PATIENCE)) == (b"", 0)


def test_ctrl_c_ends_the_command():
    arguments = [COMMAND, "classify", "-", "--input-format", "jsonl", "--format", "jsonl"]
    with subprocess.Popen(arguments, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0) as process:
        process.stdin.write(json.dumps({"text": TEXTS[0]}).encode() + b"\n")
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(PATIENCE), process.stderr.read()) == (-signal.SIGINT, b"")


def test_the_language_server_answers():
    with subprocess.Popen([COMMAND, "lsp"], stdin=PIPE, stdout=PIPE) as server:
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"capabilities": {}}})
        server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        server.stdin.flush()
        size = int(server.stdout.readline().split(b":")[1])
        assert json.loads(server.stdout.read(size + 2))["result"]["capabilities"]["hoverProvider"]


def test_the_viewer_draws_and_gives_the_terminal_back(tmp_path):
    (tmp_path / "draft.txt").write_text(TEXTS[0])
    ours, theirs = pty.openpty()
    os.set_blocking(ours, False)
    subprocess.run(["stty", "rows", "30", "cols", "100"], stdin=theirs, check=True)
    modes, screen = termios.tcgetattr(theirs), b""
    viewer = subprocess.Popen([COMMAND, tmp_path / "draft.txt"], stdin=theirs, stdout=theirs, start_new_session=True)
    while b"gulls" not in screen and b"sails" not in screen:
        assert select.select([ours], [], [], PATIENCE)[0], screen
        screen += os.read(ours, 1 << 16)
    os.write(ours, b"q")
    while viewer.poll() is None:
        if select.select([ours], [], [], 0.1)[0]:
            os.read(ours, 1 << 16)
    assert (viewer.returncode, termios.tcgetattr(theirs)) == (0, modes)


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
@pytest.mark.parametrize("work", ["fit(texts, labels)", "predict(texts)"])
def test_long_work_lets_threads_run_and_stops_on_ctrl_c(work):
    printed = python(f"""
import os, signal, threading, time, tots
from conftest import corpus

def wait_for_threads(are_right):
    while not are_right(len(os.listdir("/proc/self/task"))):
        time.sleep(0.01)

def interrupt():
    wait_for_threads(lambda count: count >= idle + 1 + model.n_jobs)
    os.kill(os.getpid(), signal.SIGINT)

model = tots.TotsClassifier().fit(*corpus(30)).set_params(n_jobs=3)
texts, labels = (column * 300 for column in corpus(90, sentences=100))
idle = len(os.listdir("/proc/self/task"))
threading.Thread(target=interrupt).start()
try:
    model.{work}
except KeyboardInterrupt:
    wait_for_threads(lambda count: count <= idle)
    print("stopped, then", model.predict(texts[:1])[0])
""")
    assert printed == "stopped, then sea"


def test_a_forked_process_can_predict():
    printed = python("""
import os, warnings, tots
warnings.simplefilter("ignore", DeprecationWarning)
model, texts = tots.load("reading-level"), ["We had a good day. " * 9] * 8
labels = model.predict(texts).tolist()
if os.fork() == 0:
    os._exit(7 if model.predict(texts).tolist() == labels else 1)
print(os.waitstatus_to_exitcode(os.wait()[1]))
""")
    assert printed == "7"
