//go:build !amd64 || purego

package rank

func (p *probe) dot(codes []byte) int32 { return p.portableDot(codes) }
