package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"plumbline/internal/nn"
	"plumbline/internal/nn/tokenizer"
)

// onnxRuntime is a Python process. Nil stands for one that is not installed.
type onnxRuntime struct {
	command  *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
	log      bytes.Buffer
}

func (s *suite) startONNX(ctx context.Context, dir, revision string, precision nn.Precision) (*onnxRuntime, error) {
	const probe = `import importlib.util as u; assert all(map(u.find_spec, ["onnxruntime", "onnx", "torch", "transformers"]))`
	if missing := exec.CommandContext(ctx, s.python, "-c", probe).Run() != nil; missing {
		return nil, ctx.Err()
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	export := filepath.Join(cache, "plumbline", "onnx", strings.ReplaceAll(revision, "/", "--")+".onnx")
	o := &onnxRuntime{command: exec.CommandContext(ctx, s.python, filepath.Join(s.root, "tools", "reference", "onnx_timer.py"), dir, export, string(precision))}
	o.command.Stderr = &o.log
	requests, requestsErr := o.command.StdinPipe()
	replies, repliesErr := o.command.StdoutPipe()
	if err := errors.Join(os.MkdirAll(filepath.Dir(export), 0o755), requestsErr, repliesErr); err != nil {
		return nil, err
	}
	o.requests, o.replies = requests, json.NewDecoder(replies)
	return o, o.command.Start()
}

// repeat does the pass that gave ours, and returns its milliseconds. In fp32 the
// outputs must agree; in int8 each side rounds in its own way.
func (o *onnxRuntime) repeat(sequence tokenizer.Sequence, ours []float32, precision nn.Precision) (float64, error) {
	if o == nil {
		return 0, nil
	}
	var reply struct {
		Output  []float32
		Seconds float64
	}
	request := map[string][]int32{"ids": sequence.IDs, "types": sequence.Types}
	if err := errors.Join(json.NewEncoder(o.requests).Encode(request), o.replies.Decode(&reply)); err != nil {
		o.stop()
		return 0, fmt.Errorf("ONNX Runtime failed: %w\n%s", err, &o.log)
	}
	if len(reply.Output) != len(ours) {
		return 0, fmt.Errorf("ONNX Runtime gave %d outputs, not %d", len(reply.Output), len(ours))
	}
	for i, theirs := range reply.Output {
		if precision == nn.Float32 && !(math.Abs(float64(theirs-ours[i])) <= 1e-3) {
			return 0, fmt.Errorf("output %d is %g, but %g in ONNX Runtime", i, ours[i], theirs)
		}
	}
	return 1000 * reply.Seconds, nil
}

func (o *onnxRuntime) stop() {
	if o != nil {
		_ = o.requests.Close()
		_ = o.command.Wait() // A failure has shown in repeat.
	}
}
