//go:build (amd64 || arm64) && !purego

package kernel

const floatBytes = 4

// address returns where a row of m begins. It panics unless the end of m is
// within its data, since assembly checks no bounds.
func (m Matrix) address(row int) *float32 {
	_ = m.Data[(m.Rows-1)*m.Stride+m.Cols-1]
	return &m.Data[row*m.Stride]
}

func transposeInBlocks(dst, src Matrix) {
	if src.Rows < lanes || src.Cols < lanes {
		transposePortable(dst, src)
		return
	}
	run := func(row, col, blocks int) {
		from, to := src.Block(row, col, lanes, blocks*lanes), dst.Block(col, row, blocks*lanes, lanes)
		transposeBlocks(to.address(0), from.address(0), dst.Stride*floatBytes, src.Stride*floatBytes, blocks)
	}
	// Ragged edges are covered by blocks that overlap their neighbours.
	for next := 0; next < src.Rows; next += lanes {
		row := min(next, src.Rows-lanes)
		run(row, 0, src.Cols/lanes)
		if src.Cols%lanes != 0 {
			run(row, src.Cols-lanes, 1)
		}
	}
}
