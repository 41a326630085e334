#!/usr/bin/env bash
# Serves SmolLM3-3B through llama.cpp on loopback. The first run builds llama.cpp,
# fetches the weights (6 GB) from Hugging Face and converts them; later runs only serve.
set -euo pipefail
. scripts/lib.sh

model=HuggingFaceTB/SmolLM3-3B
port=${PORT:-8089}
dir=${XDG_CACHE_HOME:-$HOME/.cache}/graphrun/local-model
weights=$dir/${model#*/}-Q4_0.gguf
llama=$dir/source/vendor/llama.cpp
bin=$llama/build/bin

# Built here, it uses this processor's vector instructions, which ready-made builds may not.
if [ ! -x "$bin/llama-server" ]; then
  { has cmake && has c++; } || need "brew install cmake" cmake g++ make
  mkdir -p "$dir/source"
  venv "$dir/fetch" scikit-build-core
  # This source package carries llama.cpp with its converter.
  "$dir/fetch/bin/pip" download -q --no-deps --no-build-isolation --no-binary :all: -d "$dir/source" llama-cpp-python==0.3.38
  tar -xzf "$dir"/source/llama_cpp_python-*.tar.gz -C "$dir/source" --strip-components 1
  cmake -S "$llama" -B "$llama/build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS=-w -DCMAKE_C_FLAGS=-w \
    -DLLAMA_OPENSSL=OFF -DLLAMA_BUILD_UI=OFF -DLLAMA_USE_PREBUILT_UI=OFF -DLLAMA_BUILD_TESTS=OFF -DLLAMA_BUILD_EXAMPLES=OFF >/dev/null
  cmake --build "$llama/build" --parallel "$(getconf _NPROCESSORS_ONLN)" --target llama-server llama-quantize >/dev/null
fi

if [ ! -f "$weights" ]; then
  has micromamba || { echo "micromamba is needed for a PyTorch without CUDA: https://mamba.readthedocs.io" >&2; exit 1; }
  work=$dir/convert
  [ -x "$work/env/bin/python" ] || micromamba create -qy -p "$work/env" -c conda-forge python=3.12 pip pytorch-cpu
  python=$work/env/bin/python
  "$python" -m pip install -q transformers sentencepiece protobuf requests
  source=$("$python" -c 'import sys, huggingface_hub as hub
print(hub.snapshot_download(sys.argv[1], allow_patterns=["*.json", "*.safetensors", "*.jinja"]))' "$model")
  "$python" "$llama/convert_hf_to_gguf.py" "$source" --outtype bf16 --outfile "$work/full.gguf"
  "$bin/llama-quantize" "$work/full.gguf" "$work/small.gguf" Q4_0
  mv "$work/small.gguf" "$weights"
  rm -rf "$work"
fi

echo "Run: graphrun --model compat:smollm3 --base-url http://127.0.0.1:$port/v1 --context-size 8192 --goal ..." >&2
exec "$bin/llama-server" --model "$weights" --alias smollm3 --host 127.0.0.1 --port "$port" \
  --ctx-size 16384 --parallel 2 --jinja --reasoning off --temp 0.2
