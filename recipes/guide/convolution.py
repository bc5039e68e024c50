"""Write the graph of one layer of spaCy's token encoder. It holds no weights: they are its inputs.

python -m recipes.guide.convolution
"""

from __future__ import annotations

import onnx
import onnx.parser

from rasa_ssa.guide.mining.token_encoder import CONVOLUTION

# Each row is joined with the rows before and after it, and goes through a maxout of three pieces.
GRAPH = """
<ir_version: 8, opset_import: ["" : 17]>
convolution (float[rows, width] states, float[wide, wide] weights, float[wide] bias,
             float[width] gain, float[width] shift) => (float[rows, width] next)
<int64[4] down = {1, 0, -1, 0}, int64[4] up = {-1, 0, 1, 0}>
{
    before = Pad(states, down)
    after = Pad(states, up)
    windows = Concat<axis = 1>(before, states, after)
    pieces = Gemm(windows, weights, bias)
    first, second, third = Split<axis = 1>(pieces)
    best = Max(first, second, third)
    change = LayerNormalization<epsilon = 1e-8>(best, gain, shift)
    next = Add(states, change)
}
"""

if __name__ == "__main__":
    onnx.save(onnx.parser.parse_model(GRAPH), CONVOLUTION)
