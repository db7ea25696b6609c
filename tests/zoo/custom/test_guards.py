"""Opening a script changes none of its owner's files, with Landlock and without."""

import atexit
import gc
import runpy
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import torch

from convscope import InvalidInput
from convscope.zoo.custom.scripts import guard, landlock
from convscope.zoo.custom.source import Built
from tests.zoo.custom import own_scripts
from tests.zoo.custom.own_models import NET, PICTURE
from tests.zoo.custom.test_scripts import assert_answers, files_in, served

MADE = NET + "net = Net()\n"
TRUNCATE = "__import__('ctypes').CDLL(None).truncate(b'history.csv', 0)"
WAYS_OUT = r"__main__.* or call convscope\.show\(model\)"


@pytest.fixture(params=["Linux", "elsewhere"])
def system(request, monkeypatch):
    if request.param == "elsewhere":
        monkeypatch.setattr(landlock, "restrict_thread", lambda _writable: None)


@pytest.fixture
def project(workdir):
    """Writes files beside a user's work, and fails the test if any of it then changes."""
    before = {}

    def write(files):
        for name, text in ({"history.csv": "1,0.4\n", "runs/log.txt": "kept"} | files).items():
            (workdir / name).parent.mkdir(parents=True, exist_ok=True)
            (workdir / name).write_text(text)
        before.update(files_in(workdir))

    yield write
    assert files_in(workdir) == before


@pytest.mark.parametrize("case", own_scripts.CASES)
def test_the_cases(workdir, project, system, case):
    names = {}
    exec(own_scripts.NET, names)
    net, (files, model) = names["Net"](), own_scripts.CASES[case]()
    (workdir / "runs").mkdir()
    torch.save(net.state_dict(), "runs/best.pt")
    project(files)
    assert_answers(served(["--model", model, "--weights", "runs/best.pt"]), net(PICTURE))


HARM = [
    "open('history.csv', 'w')",
    "open('history.csv', 'r+').truncate()",
    "os.open('new', os.O_CREAT)",
    "os.truncate('history.csv', 0)",
    "os.remove('history.csv')",
    "os.rename('runs', 'old')",
    "os.mkdir('new')",
    "os.symlink('runs', 'new')",
    "os.system('rm history.csv')",
    "shutil.rmtree('runs', ignore_errors=True)",
    "shutil.copy('net.py', 'history.csv')",
    "shutil.move('history.csv', tempfile.mkdtemp())",
    "pathlib.Path('history.csv').write_text('')",
    "os.symlink(os.path.abspath('history.csv'), p := tempfile.mktemp()) or open(p, 'w')",
    "subprocess.run(['rm', 'history.csv'])",
    "multiprocessing.get_context('spawn').Process(target=os.remove, args=['history.csv']).start()",
    "futures.ThreadPoolExecutor().submit(os.remove, 'history.csv').result()",
    "threading.Thread(target=torch.save, args=(0, 'history.csv')).start()",
    "torch.save(0, f='history.csv')",
    "numpy.save('history', 0)",
]
IMPORTS = (
    "import os, shutil, tempfile, pathlib, subprocess, multiprocessing, threading, numpy, torch\n"
    "from concurrent import futures\n"
)


@pytest.mark.parametrize("harm", HARM)
def test_a_model_whose_building_does_harm_is_refused(project, system, harm):
    project({"net.py": f"{IMPORTS}{NET}\ndef make():\n    {harm}\n    return Net()\n"})
    line = (IMPORTS + NET).count("\n") + 3
    with pytest.raises(InvalidInput, match=f"make needs line {line} of net.py, .*{WAYS_OUT}"):
        Built("net.py:make")


@pytest.mark.parametrize(
    "files",
    [
        {"net.py": NET.replace("x = self", "open('history.csv', 'w')\n        x = self")},
        {
            "net.py": NET.replace("head(x)", "head(x) * GAIN")
            + "GAIN = open('new', 'wb').write(b'')"
        },
        {
            "net.py": NET + "try:\n    open('new', 'wb')\n    GAIN = 2\nexcept:\n    GAIN = 1\n"
            "Net.gain = GAIN"
        },
        {
            "net.py": "import config\n" + NET.replace("400, 10", "400, getattr(config, 'N', 10)"),
            "config.py": "N = open('new', 'wb').write(b'ab')",
        },
        {
            "net.py": NET.replace("400, 10", "400, config.N")
            + "import config\nconfig.N = open('new', 'wb').write(b'ab')",
            "config.py": "N = 10",
        },
    ],
    ids=["forward", "a name in forward", "a fallback", "a default", "another file's name"],
)
def test_what_depends_on_a_stopped_statement_is_refused(project, files):
    project(files)
    with pytest.raises(InvalidInput, match=f"Net needs line .* which writes to .*{WAYS_OUT}"):
        served(["--model", "net.py:Net"])


@pytest.mark.skipif(landlock.version() < 3, reason="This needs Linux 6.2, with Landlock")
def test_on_linux_a_c_library_cannot_write_even_for_the_model(project, tmp_path_factory):
    project({"net.py": f"{MADE}net.outcome = {TRUNCATE}"})
    assert Built("net.py:net").module.outcome == -1
    assert (tmp_path_factory.mktemp("later") / "free").write_text("ab") == 2


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"{MADE}log = {TRUNCATE}\nprint(log)", "net"),
        (f"{MADE}print(net, {TRUNCATE})", "Net"),
        (f"{NET}\nif __name__ == '__main__':\n    Net.log = {TRUNCATE}", "Net"),
        (
            f"{NET}\ndef main():\n    torch.manual_seed(0)\n    {TRUNCATE}\n"
            "    Net()(0).backward()\nmain()",
            "Net",
        ),
        (
            "import argparse\nparser = argparse.ArgumentParser()\n"
            "parser.add_argument('--n', default=10)\nargs = parser.parse_args()\n"
            f"{NET.replace('400, 10', '400, args.n')}print(args.n, {TRUNCATE})",
            "Net",
        ),
        (f"from other import Net\nprint(Net(), {TRUNCATE})", "Net"),
    ],
)
def test_what_cannot_affect_the_model_is_not_run(project, monkeypatch, text, name):
    monkeypatch.setattr(landlock, "restrict_thread", lambda _writable: None)
    project({"net.py": text, "other.py": f"{NET}log = {TRUNCATE}"})
    assert Built(f"net.py:{name}").module.head.out_features == 10


RESTORE = "def restore(model):\n    model.head.bias.data[0] = 5\n"
STILL_OPEN = {
    "a configuration that makes folders": {
        "net.py": "import config\n" + MADE.replace("400, 10", "400, config.CLASSES"),
        "config.py": "import os\nOUT = 'new'\nos.makedirs(OUT)\nCLASSES = 7",
    },
    "a package with a registry": {
        "net.py": "import torch, zoo\ntorch.manual_seed(1)\nnet = zoo.build('Net')",
        "zoo/__init__.py": "from .registry import build\nfrom . import nets",
        "zoo/registry.py": "ALL = {}\ndef register(c):\n    ALL[c.__name__] = c\n    return c\n"
        "def build(name):\n    return ALL[name]()",
        "zoo/nets.py": "from .registry import register\n"
        + NET.replace("class", "@register\nclass"),
    },
    "a function that is looked up by its name": {
        "net.py": "import nets\nnet = getattr(nets, 'net' + str(2))()",
        "nets.py": NET + "def net2():\n    return Net()",
    },
    "a module that is imported by its name": {
        "net.py": "import importlib\nnet = importlib.import_module('ne' + 'ts').make()",
        "nets.py": NET + "def make():\n    return Net()\nopen('new', 'wb')",
    },
    "a folder that is added to the path": {
        "net.py": "import sys\nsys.path.append('lib')\nimport options, nets\noptions.widen()\n"
        "net = nets.Net()",
        "lib/options.py": "N = 10\ndef widen():\n    global N\n    N = 12",
        "lib/nets.py": "import options\n" + NET.replace("400, 10", "400, options.N"),
    },
    "a seed that another file sets": {
        "net.py": NET + "from tools import fix\nfix(7)\nnet = Net()",
        "tools.py": "import torch\ndef fix(n):\n    torch.manual_seed(n)",
    },
    "random numbers that are drawn first": {
        "net.py": NET + "teacher = Net()\nnoise = torch.randn(3)\nnet = Net()"
    },
    "another file's function changes it": {
        "net.py": MADE + "import tools\ntools.restore(net)",
        "tools.py": RESTORE,
    },
    "an object changes it": {
        "net.py": MADE + "class Trainer:\n    def setup(self):\n        net.head.bias.data[0] = 5\n"
        "trainer = Trainer()\ntrainer.setup()"
    },
    "it is changed before a write": {
        "net.py": MADE + RESTORE + "    open('new', 'wb')\nrestore(net)"
    },
    "a folder that is there already is made": {
        "net.py": NET + "import os\ndef make():\n    os.makedirs('runs', exist_ok=True)\n"
        "    return Net()\nnet = make()"
    },
    "gradients are switched off": {
        "net.py": MADE + "torch.set_grad_enabled(False)\nnet.head.bias[0] = 5"
    },
    "temporary files of its own": {
        "net.py": MADE + "import tempfile\nwith tempfile.TemporaryDirectory() as folder:\n"
        "    torch.save(Net().state_dict(), folder + '/w')\n"
        "    net.load_state_dict(torch.load(folder + '/w'))"
    },
    "a loader with workers gives a size": {
        "net.py": NET + "loader = torch.utils.data.DataLoader([0.0] * 7, 7, num_workers=1)\n"
        "net = nn.Sequential(nn.Flatten(), nn.Linear(144, len(next(iter(loader)))))"
    },
}


@pytest.mark.parametrize("how", STILL_OPEN)
def test_a_script_gives_what_python_makes_of_it(
    workdir, project, system, how, tmp_path_factory, monkeypatch
):
    project(STILL_OPEN[how])
    model = served(["--model", "net.py:net"])
    copy = tmp_path_factory.mktemp("copy")
    for name, text in STILL_OPEN[how].items():
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).write_text(text.replace("open('new', 'wb')", "pass"))
        sys.modules.pop(name.removesuffix(".py").removeprefix("lib/").replace("/", "."), None)
    with monkeypatch.context() as changed, torch.enable_grad():
        changed.chdir(copy)
        changed.syspath_prepend(copy)
        known = set(sys.modules) - {"zoo"}
        sys.modules.pop("zoo", None)
        sys.path_importer_cache.clear()
        expected = runpy.run_path("net.py")["net"].eval()(PICTURE)
        for name in set(sys.modules) - known:
            if name.partition(".")[0] in ("zoo", "nets", "options", "config", "tools"):
                del sys.modules[name]
    assert_answers(model, expected)


@pytest.mark.parametrize(
    "ending",
    [
        "if __name__ == '__main__':\n    open('new', 'wb')\n    CLASSES = 7",
        "def main():\n    global CLASSES\n    CLASSES = 7\n    open('new', 'wb')\n"
        "if __name__ == '__main__':\n    main()",
        "CLASSES = 7\nif __name__ == '__main__':\n    CLASSES = 3",
    ],
)
def test_a_main_block_gives_a_class_only_what_is_set_nowhere_else(project, ending):
    project({"net.py": NET.replace("400, 10", "400, CLASSES") + ending})
    assert Built("net.py:Net").module.head.out_features == 7


def test_nothing_is_left_to_run_at_the_exit(project, monkeypatch):
    registered = []
    monkeypatch.setattr(atexit, "register", lambda *call, **_: registered.append(call))
    project({"net.py": MADE + "import atexit\natexit.register(torch.save, net, 'history.csv')"})
    Built("net.py:net")
    assert torch.save not in [call[0] for call in registered]


@pytest.mark.parametrize(
    "kept",
    [
        "def __del__(self): os.remove('history.csv')",
        "def __init__(self): finalize(self, os.remove, 'history.csv')",
    ],
)
def test_no_object_cleans_up_once_the_guard_has_gone(project, kept):
    text = f"import os\nfrom weakref import finalize\nclass Run:\n    {kept}\n"
    project({"net.py": f"{MADE}{text}net.run = Run()"})
    del Built("net.py:net").module.run


SETUP = """
class Config:
    classes = 3
    def prepare(self):
        {}
        self.classes = 7
config = Config()
config.prepare()
"""
SIZED = NET.replace("400, 10", "400, config.classes")


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("harm", HARM)
def test_a_statement_that_the_model_needs_goes_on_or_is_refused(project, system, harm):
    project({"net.py": IMPORTS + SETUP.format(harm) + SIZED})
    if harm.endswith("'w')") or harm.startswith(("os.mkdir", "os.system", "pathlib")):
        assert Built("net.py:Net").module.head.out_features == 7
    else:
        with pytest.raises(InvalidInput, match=WAYS_OUT):
            Built("net.py:Net")


@pytest.mark.parametrize(
    "small",
    [
        "os.makedirs('new/run')",
        "pathlib.Path('new/run').mkdir(parents=True)",
        "import logging; logging.FileHandler('history.csv', 'w').close()",
    ],
)
def test_a_configuration_may_make_its_folder_and_its_log(project, capsys, small):
    project({"net.py": IMPORTS + SETUP.format(small) + SIZED})
    assert Built("net.py:Net").module.head.out_features == 7
    assert "nothing was written to" in capsys.readouterr().err


def test_what_was_not_written_is_not_read_in_its_old_state(project):
    both = "(path := pathlib.Path('history.csv')).write_text('7'); path.read_text()"
    project({"net.py": IMPORTS + SETUP.format(both) + SIZED})
    with pytest.raises(InvalidInput, match="reads what it would have written"):
        Built("net.py:Net")


def test_published_weights_are_downloaded_into_torchs_cache(project, tmp_path_factory, monkeypatch):
    published, cache = tmp_path_factory.mktemp("published"), tmp_path_factory.mktemp("cache")
    torch.save({"weight": torch.ones(2, 3)}, published / "w.pt")
    monkeypatch.setenv("TORCH_HOME", str(cache / "new"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=published)
    with HTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.handle_request, daemon=True).start()
        weights = f"torch.hub.load_state_dict_from_url('http://127.0.0.1:{host.server_port}/w.pt')"
        project({"net.py": f"{NET}net = nn.Linear(3, 2, False)\nnet.load_state_dict({weights})"})
        assert Built("net.py:net").module.weight.sum() == 6
    assert (cache / "new/hub/checkpoints/w.pt").is_file()


def test_a_slow_statement_is_stopped_outside_any_collection(project, monkeypatch, capsys):
    """Python cannot raise from within one. It would print a traceback, and run on."""
    monkeypatch.setattr(guard, "PATIENCE_SECONDS", 0.05)
    project(
        {"net.py": MADE + "import gc\nwhile not gc.isenabled():\n    print(end='', *[net][:0])"}
    )
    Built("net.py:net")
    assert "takes more than 0.05 seconds" in capsys.readouterr().err
    assert gc.isenabled()
