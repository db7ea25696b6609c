"""Uses an installed convscope, with none of its extras, as a user would. Name its checkout."""

import subprocess
import sys
from pathlib import Path

import httpx

import convscope
from convscope.web.pages.assets import Assets

checkout = Path(sys.argv[1])
command = Path(sys.executable).with_name("convscope")
assert "site-packages" in convscope.__file__, "this is the checkout, not an installation"

with subprocess.Popen(
    [command, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True
) as server:
    try:
        assert server.stdout
        url = next(word for word in server.stdout.readline().split() if word.startswith("http"))
        files = Assets(checkout / "static")
        paths = ["", "playground", "docs", "openapi.json"]
        paths += ["experiments?lang=zh", "experiments?topic=deeper", "learn?lesson=history"]
        with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
            for path in paths + [files.url(name) for name in files.files]:
                client.get(path).raise_for_status()
            lenet = "api/v1/models/lenet"
            client.get(f"{lenet}/layers/conv1/weights?step=0&format=png").raise_for_status()
            seven = client.get(f"{lenet}/samples/mnist-0").content
            assert client.post(f"{lenet}/predict", files={"file": seven}).json()["label"] == "7"
            with convscope.Client(url, "resnet-mini") as residual:
                assert residual.predict(seven).label == "7"
            grid = {"input": [[1] * 200] * 200, "size": "global"}
            assert client.post("api/v1/playground/pool", json=grid).json()["output"] == [[1]]
            heic = client.post(f"{lenet}/predict", content=b"\0\0\0\x18ftypheic" + bytes(64))
            assert "heic" in heic.json()["detail"]
    finally:
        server.terminate()

Path("seven.png").write_bytes(seven)
line = subprocess.check_output([command, "predict", "seven.png"], text=True)
assert line.startswith("seven.png: 7 "), line
for name in ("nested.h5", "nested.keras", "nested.onnx"):
    model = checkout / "tests/files/saved" / name
    subprocess.run([command, "predict", "seven.png", "--model", model], check=True)
print(f"convscope {convscope.__version__} serves {len(files.files)} static files and reads a 7")
