package safetensors

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"plumbline/internal/testenv"
)

const goodHeader = `{"__metadata__":{"format":"pt"},"w":{"dtype":"F32","shape":[1,2],"data_offsets":[4,12]},` +
	`"whole":{"dtype":"I16","shape":[2],"data_offsets":[0,4]}}`

func encode(header string) []byte {
	data := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	for _, v := range []float32{0, 1.5, -2} {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
	}
	return data
}

func open(t *testing.T, data []byte) (*File, error) {
	path := filepath.Join(t.TempDir(), "model.safetensors")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err == nil {
		t.Cleanup(func() { f.Close() })
	}
	return f, err
}

func TestReadsAtEveryAlignment(t *testing.T) {
	for padding := range floatBytes {
		f, err := open(t, encode(goodHeader+strings.Repeat(" ", padding)))
		if err != nil {
			t.Fatal(err)
		}
		w, err := f.Tensor("w", 1, 2)
		if got := []float32{0}; err != nil || w.Read(got, 1) != nil || got[0] != -2 || w.Read(got, 2) == nil || w.Read(got, -1) == nil {
			t.Errorf("Read = %v, %v", got, err)
		}
		if got, err := f.Append([]float32{7}, "w", 1, 2); err != nil || !slices.Equal(got, []float32{7, 1.5, -2}) {
			t.Errorf("Append = %v, %v", got, err)
		}
	}
}

func TestNamesWhatIsWrongWithATensor(t *testing.T) {
	f, err := open(t, encode(goodHeader))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"w": "has shape [1 2], not [2]", "whole": "only F32", "gone": "is missing"} {
		if _, err := f.Tensor(name, 2); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", name, err, want)
		}
	}
}

func TestNamesWhatIsWrongWithAFile(t *testing.T) {
	good := encode(goodHeader)
	with := func(old, replacement string) []byte { return encode(strings.Replace(goodHeader, old, replacement, 1)) }
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"empty":          {nil, "not a safetensors file"},
		"LFS pointer":    {[]byte("version https://git-lfs.github.com/spec/v1\n"), "not a safetensors file"},
		"cut in header":  {good[:20], "not a safetensors file"},
		"cut in data":    {good[:len(good)-1], "cut short"},
		"not JSON":       {encode("{"), "malformed header"},
		"not a tensor":   {encode(`{"w":3}`), "malformed tensor"},
		"one offset":     {with("[4,12]", "[4]"), "impossible offsets"},
		"before start":   {with("[4,12]", "[-4,4]"), "impossible offsets"},
		"backwards":      {with("[4,12]", "[12,4]"), "impossible offsets"},
		"wrong size":     {with("[1,2]", "[1,3]"), "but 8 bytes"},
		"negative shape": {with("[1,2]", "[-1,-2]"), "but 8 bytes"},
		"overflow":       {with("[1,2]", "[4611686018427387906]"), "but 8 bytes"},
	} {
		if _, err := open(t, c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", name, err, c.want)
		}
	}
}

func FuzzOpen(f *testing.F) {
	testenv.Seed(f, encode(goodHeader))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := open(t, data)
		if err != nil {
			return
		}
		for name, e := range file.entries {
			if view, err := file.Append(nil, name, e.Shape...); err == nil && len(view)*floatBytes > len(data) {
				t.Errorf("%s is larger than its file", name)
			} else if e.Type == "F32" && err != nil {
				t.Errorf("%s passed the checks but cannot be read: %v", name, err)
			}
		}
	})
}
