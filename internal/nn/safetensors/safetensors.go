// Package safetensors reads tensors as float32 from a safetensors file, which it
// does not trust. It assumes a little-endian processor.
package safetensors

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"unsafe"
)

const (
	lengthBytes    = 8
	floatBytes     = 4
	maxHeaderBytes = 16 << 20
)

type entry struct {
	Type    string  `json:"dtype"`
	Shape   []int   `json:"shape"`
	Offsets []int64 `json:"data_offsets"`
}

// File is an open file. Its methods, but for Close, are safe for concurrent use.
type File struct {
	file    *os.File
	entries map[string]entry // Offsets count from the start of the file.
}

// Open checks the file's header, which may be up to 16 MiB.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := &File{file: file}
	if err := f.open(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	return f, nil
}

func (f *File) open() error {
	info, err := f.file.Stat()
	if err != nil {
		return err
	}
	f.entries, err = readHeader(f.file, info.Size())
	return err
}

func readHeader(r io.Reader, size int64) (map[string]entry, error) {
	var length uint64
	if err := binary.Read(r, binary.LittleEndian, &length); err != nil {
		return nil, fmt.Errorf("not a safetensors file: %w", err)
	}
	if length > maxHeaderBytes || int64(length) > size-lengthBytes {
		return nil, fmt.Errorf("not a safetensors file: it claims a header of %d bytes", length)
	}
	header := make([]byte, length)
	if _, err := io.ReadFull(r, header); err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(header, &fields); err != nil {
		return nil, fmt.Errorf("malformed header: %w", err)
	}
	delete(fields, "__metadata__")

	base := lengthBytes + int64(length)
	entries := make(map[string]entry, len(fields))
	for name, field := range fields {
		var e entry
		if err := json.Unmarshal(field, &e); err != nil {
			return nil, fmt.Errorf("malformed tensor %q: %w", name, err)
		}
		if err := e.validate(size - base); err != nil {
			return nil, fmt.Errorf("tensor %q %w", name, err)
		}
		e.Offsets = []int64{base + e.Offsets[0], base + e.Offsets[1]}
		entries[name] = e
	}
	return entries, nil
}

func (e entry) validate(dataBytes int64) error {
	if len(e.Offsets) != 2 || e.Offsets[0] < 0 || e.Offsets[0] > e.Offsets[1] {
		return fmt.Errorf("has impossible offsets %v", e.Offsets)
	}
	if e.Offsets[1] > dataBytes {
		return errors.New("ends past the end of the file, which may be cut short")
	}
	if width, ok := widths[e.Type]; ok && !fills(e.Shape, width, e.Offsets[1]-e.Offsets[0]) {
		return fmt.Errorf("has shape %v but %d bytes", e.Shape, e.Offsets[1]-e.Offsets[0])
	}
	return nil
}

// fills reports whether values of the shape take exactly size bytes. It
// divides, where multiplying could overflow.
func fills(shape []int, width, size int64) bool {
	if slices.Contains(shape, 0) {
		return size == 0
	}
	for _, n := range shape {
		if n < 0 || size%int64(n) != 0 {
			return false
		}
		size /= int64(n)
	}
	return size == width
}

// Has reports whether the file holds the tensor.
func (f *File) Has(name string) bool {
	_, ok := f.entries[name]
	return ok
}

// Tensor is one tensor of an open file.
type Tensor struct {
	file        *os.File
	name, dtype string
	offset      int64
	count       int
}

// Tensor finds a tensor, which must have the given shape, and reads none of it.
func (f *File) Tensor(name string, shape ...int) (Tensor, error) {
	e, ok := f.entries[name]
	switch {
	case !ok:
		return Tensor{}, fmt.Errorf("tensor %q is missing", name)
	case widths[e.Type] == 0:
		return Tensor{}, fmt.Errorf("tensor %q holds %q: only F32, F16 and BF16 are supported", name, e.Type)
	case !slices.Equal(e.Shape, shape):
		return Tensor{}, fmt.Errorf("tensor %q has shape %v, not %v", name, e.Shape, shape)
	}
	return Tensor{f.file, name, e.Type, e.Offsets[0], int((e.Offsets[1] - e.Offsets[0]) / widths[e.Type])}, nil
}

// Append appends a whole tensor, which must have the given shape, to dst.
func (f *File) Append(dst []float32, name string, shape ...int) ([]float32, error) {
	t, err := f.Tensor(name, shape...)
	if err != nil {
		return dst, err
	}
	grown := slices.Grow(dst, t.count)[:len(dst)+t.count]
	if err := t.Read(grown[len(dst):], 0); err != nil {
		return dst, err
	}
	return grown, nil
}

// Read fills dst with the values from the given index on. Unlike a mapping of
// the file, it leaves nothing resident, and a file that shrinks is only an error.
func (t Tensor) Read(dst []float32, from int) error {
	if from < 0 || from > t.count-len(dst) {
		return fmt.Errorf("tensor %q has no %d values from %d on", t.name, len(dst), from)
	}
	width := widths[t.dtype]
	raw := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(dst))), len(dst)*floatBytes)
	raw = raw[len(raw)-len(dst)*int(width):]
	if _, err := t.file.ReadAt(raw, t.offset+int64(from)*width); err != nil {
		return fmt.Errorf("tensor %q: %w", t.name, err)
	}
	if t.dtype != "F32" {
		widen(dst, raw, t.dtype)
	}
	return nil
}

// Close closes the file.
func (f *File) Close() error { return f.file.Close() }
