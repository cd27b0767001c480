//go:build !purego

package rank

import "golang.org/x/sys/cpu"

func (p *probe) dot(codes []byte) int32 {
	if !cpu.X86.HasAVX2 {
		return p.portableDot(codes)
	}
	return dotAVX2(&codes[0], &p.codes[0], min(len(codes), len(p.codes))/block)
}

//go:noescape
func dotAVX2(x, y *byte, blocks int) int32
