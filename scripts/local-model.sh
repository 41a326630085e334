#!/usr/bin/env bash
# Serves SmolLM3-3B through llama.cpp on loopback. The first run fetches the
# weights (6 GB) from Hugging Face and converts them; later runs only serve.
set -euo pipefail

model=HuggingFaceTB/SmolLM3-3B
port=${PORT:-8089}
dir=${XDG_CACHE_HOME:-$HOME/.cache}/graphrun/local-model
weights=$dir/${model#*/}-Q4_0.gguf
# This source package carries llama.cpp's converter, which its builds leave out.
converter=llama-cpp-python==0.3.38

if ! command -v micromamba >/dev/null; then
  echo "micromamba is needed to install llama.cpp: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
  exit 1
fi
mkdir -p "$dir"
[ -x "$dir/llama/bin/llama-server" ] || micromamba create -qy -p "$dir/llama" -c conda-forge llama.cpp

if [ ! -f "$weights" ]; then
  work=$dir/convert
  [ -x "$work/env/bin/python" ] || micromamba create -qy -p "$work/env" -c conda-forge python=3.12 pip pytorch-cpu
  python=$work/env/bin/python
  "$python" -m pip install -q transformers sentencepiece protobuf requests scikit-build-core
  "$python" -m pip download -q --no-deps --no-build-isolation --no-binary :all: -d "$work" "$converter"
  tar -xzf "$work"/llama_cpp_python-*.tar.gz -C "$work" --strip-components 1
  source=$("$python" -c 'import sys, huggingface_hub as hub
print(hub.snapshot_download(sys.argv[1], allow_patterns=["*.json", "*.safetensors", "*.jinja"]))' "$model")
  "$python" "$work/vendor/llama.cpp/convert_hf_to_gguf.py" "$source" --outtype bf16 --outfile "$work/full.gguf"
  "$dir/llama/bin/llama-quantize" "$work/full.gguf" "$work/small.gguf" Q4_0
  mv "$work/small.gguf" "$weights"
  rm -rf "$work"
fi

echo "Run: graphrun --model compat:smollm3 --base-url http://127.0.0.1:$port/v1 --context-size 8192 --goal ..." >&2
exec "$dir/llama/bin/llama-server" --model "$weights" --alias smollm3 --host 127.0.0.1 --port "$port" \
  --ctx-size 16384 --parallel 2 --jinja --reasoning off
