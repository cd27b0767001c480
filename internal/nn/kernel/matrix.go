package kernel

// Width is the number of columns that a product computes at once. The results
// of products are a multiple of it wide.
const Width = 16

// Padded rounds n up to a multiple of Width.
func Padded(n int) int { return (n + Width - 1) / Width * Width }

// Matrix is a view of numbers whose rows begin Stride apart.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
}

// Dense views data as rows × cols, with no gaps.
func Dense(data []float32, rows, cols int) Matrix {
	return Matrix{data[:rows*cols], rows, cols, cols}
}

// Repeated views one row as a matrix that has it in every row.
func Repeated(row []float32, rows int) Matrix { return Matrix{row, rows, len(row), 0} }

// Resize gives m a new shape and undefined contents, in its old memory if that is enough.
func (m *Matrix) Resize(rows, cols int) {
	if cap(m.Data) < rows*cols {
		m.Data = make([]float32, rows*cols)
	}
	*m = Dense(m.Data, rows, cols)
}

// Row returns row i.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Block views the rows × cols numbers from (row, col) on. It must not be empty.
func (m Matrix) Block(row, col, rows, cols int) Matrix {
	agree(row+rows <= m.Rows && col+cols <= m.Cols)
	return Matrix{m.Data[row*m.Stride+col:], rows, cols, m.Stride}
}

// Top views the first rows of m.
func (m Matrix) Top(rows int) Matrix { return m.Block(0, 0, rows, m.Cols) }

// Columns views cols columns of m, from col on.
func (m Matrix) Columns(col, cols int) Matrix { return m.Block(0, col, m.Rows, cols) }
