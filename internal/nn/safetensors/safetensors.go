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

	"github.com/edsrzf/mmap-go"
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
	mapped  mmap.MMap
	entries map[string]entry // Offsets count from the start of the file.
}

// Open checks the file's header, which may be up to 16 MiB, and maps the file.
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
	if f.entries, err = readHeader(f.file, info.Size()); err != nil {
		return err
	}
	f.mapped, err = mmap.Map(f.file, mmap.RDONLY, 0)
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

func (f *File) locate(name string, shape []int) (offset int64, count int, err error) {
	e, ok := f.entries[name]
	switch {
	case !ok:
		return 0, 0, fmt.Errorf("tensor %q is missing", name)
	case widths[e.Type] == 0:
		return 0, 0, fmt.Errorf("tensor %q holds %q: only F32, F16 and BF16 are supported", name, e.Type)
	case !slices.Equal(e.Shape, shape):
		return 0, 0, fmt.Errorf("tensor %q has shape %v, not %v", name, e.Shape, shape)
	}
	return e.Offsets[0], int((e.Offsets[1] - e.Offsets[0]) / widths[e.Type]), nil
}

// Append appends a tensor, which must have the given shape, to dst. It reads
// past the mapping, so that what is copied is not also kept resident.
func (f *File) Append(dst []float32, name string, shape ...int) ([]float32, error) {
	offset, count, err := f.locate(name, shape)
	if err != nil || count == 0 {
		return dst, err
	}
	grown := slices.Grow(dst, count)[:len(dst)+count]
	raw := unsafe.Slice((*byte)(unsafe.Pointer(&grown[len(dst)])), count*floatBytes)
	dtype := f.entries[name].Type
	raw = raw[len(raw)-count*int(widths[dtype]):]
	if _, err := f.file.ReadAt(raw, offset); err != nil {
		return dst, fmt.Errorf("tensor %q: %w", name, err)
	}
	if dtype != "F32" {
		widen(grown[len(dst):], raw, dtype)
	}
	return grown, nil
}

// View returns a tensor, which must have the given shape, without copying it
// unless it is misaligned or of 16 bits. The result is read-only, and valid until Close.
func (f *File) View(name string, shape ...int) ([]float32, error) {
	offset, count, err := f.locate(name, shape)
	if err != nil || count == 0 {
		return nil, err
	}
	if offset%floatBytes != 0 || f.entries[name].Type != "F32" {
		return f.Append(nil, name, shape...)
	}
	return unsafe.Slice((*float32)(unsafe.Pointer(&f.mapped[offset])), count), nil
}

// Close unmaps and closes the file.
func (f *File) Close() error { return errors.Join(f.mapped.Unmap(), f.file.Close()) }
