package kernel

// A panel of blockDepth × Width stays in the first-level cache while a block of
// at most blockRows × blockDepth passes it from the second.
const (
	blockDepth = 384
	blockRows  = 192
)

var zeros [Width]float32

// Packed is the right-hand side of a product, laid out in the order in which it
// is read: blocks of blockDepth rows, each cut into panels of Width columns.
// The zero value is ready for Pack.
type Packed struct {
	store       Matrix
	depth, cols int
}

// Pack sets p to the transpose of m, padded with columns of zeros to a multiple
// of Width. It reuses p's memory.
func (p *Packed) Pack(m Matrix) {
	p.depth, p.cols = m.Cols, Padded(m.Rows)
	p.store.Resize(p.depth*p.cols/Width, Width)
	for k := 0; k < p.depth; k += blockDepth {
		for col := 0; col < p.cols; col += Width {
			panel, _ := p.panel(k, col)
			used := min(Width, m.Rows-col)
			if used < Width {
				clear(panel.Data)
			}
			Transpose(panel.Columns(0, used), m.Block(col, k, used, panel.Rows))
		}
	}
}

// Cols returns the width of a product with p.
func (p *Packed) Cols() int { return p.cols }

// panel returns the panel that begins at (k, col), and all that follows it.
func (p *Packed) panel(k, col int) (panel Matrix, rest []float32) {
	depth := min(blockDepth, p.depth-k)
	data := p.store.Data[k*p.cols+col*depth:]
	return Dense(data, depth, Width), data[depth*Width:]
}

// MulAdd sets dst to start + a × b. start may be dst itself; a must not overlap it.
func MulAdd(dst, start, a Matrix, b *Packed) {
	agree(a.Cols == b.depth && dst.Cols == b.cols && dst.Rows == a.Rows)
	bands := (a.Rows + blockRows - 1) / blockRows
	height := (a.Rows + bands - 1) / bands
	for row := 0; row < a.Rows; row += height {
		rows := min(height, a.Rows-row)
		sums := start
		for k := 0; k < b.depth; k += blockDepth {
			for col := 0; col < b.cols; col += Width {
				panel, ahead := b.panel(k, col)
				active.strip(dst.Block(row, col, rows, Width), sums.Block(row, col, rows, Width),
					a.Block(row, k, rows, panel.Rows), panel, ahead)
			}
			sums = dst
		}
	}
}

// Mul sets dst to a × b, for a b that is used too briefly to repay packing.
func Mul(dst, a, b Matrix) {
	agree(a.Cols == b.Rows && dst.Cols == b.Cols && dst.Rows == a.Rows)
	for col := 0; col < b.Cols; col += Width {
		active.strip(dst.Columns(col, Width), Repeated(zeros[:], a.Rows), a, b.Columns(col, Width), nil)
	}
}

// MulBand computes only a diagonal band of a × b. It returns a view of scratch,
// cols wide, whose element (i, j) is element (i, origin+j−i) of the product.
func MulBand(scratch *Matrix, a Matrix, b *Packed, origin, cols int) Matrix {
	first := origin - (a.Rows - 1)
	agree(a.Cols == b.depth && first >= 0 && origin+cols <= b.cols)
	first -= first % Width
	scratch.Resize(a.Rows, Padded(origin+cols-first))
	for col := first; col < origin+cols; col += Width {
		top := max(0, origin-col-Width+1)
		rows := min(a.Rows, origin+cols-col) - top
		dst, sums := scratch.Block(top, col-first, rows, Width), Repeated(zeros[:], rows)
		for k := 0; k < b.depth; k += blockDepth {
			panel, ahead := b.panel(k, col)
			active.strip(dst, sums, a.Block(top, k, rows, panel.Rows), panel, ahead)
			sums = dst
		}
	}
	return Matrix{scratch.Data[origin-first:], a.Rows, cols, scratch.Stride - 1}
}
