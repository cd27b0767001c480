package document

import (
	"slices"
	"strings"
)

// maxSpan bounds the columns that one cell covers, as browsers do.
const maxSpan = 1000

// cell is a cell of an HTML or DOCX table.
type cell struct {
	blocks []Block
	text   string
	// across counts the columns that it covers, and below the further rows.
	across, below int
	// continued marks a cell that is merged with the one above.
	continued bool
	column    int
}

func newCell(blocks []Block, across int) cell {
	return cell{blocks: blocks, text: joinText(blocks), across: min(max(across, 1), maxSpan)}
}

func (c cell) bold() bool {
	return !slices.ContainsFunc(c.blocks, func(b Block) bool { return b.Strong < len(b.Text) })
}

// laysOut reports whether the cell holds a part of the page, and not a value.
func (c cell) laysOut() bool {
	return slices.ContainsFunc(c.blocks, func(b Block) bool { return b.Kind == Row || b.Kind == Heading && len(c.blocks) > 1 })
}

type gridRow struct {
	cells []cell
	// header is set if the file marks the row as one.
	header bool
}

func (r gridRow) bold() bool {
	return !slices.ContainsFunc(r.cells, func(c cell) bool { return !c.bold() })
}

// grid turns a table with merged cells into blocks that each stand alone.
func grid(rows []gridRow, repeated *repeats) []Block {
	width := place(rows, repeated)
	var blocks []Block
	var header []string
	var body [][]string
	flush := func() {
		blocks, body = append(blocks, table(header, body)...), nil
	}
	opening := true
	for i, row := range rows {
		if !repeated.add(width) {
			return nil
		}
		switch {
		case len(row.cells) == 1 && row.cells[0].across == width || slices.ContainsFunc(row.cells, cell.laysOut):
			if len(body) > 0 {
				flush()
			}
			for _, c := range row.cells {
				blocks = append(blocks, c.blocks...)
			}
		case row.header || opening && looksLikeHeader(rows[i:]):
			if len(body) > 0 {
				flush()
				header = nil
			}
			header, opening = stack(header, row, width), false
			repeated.add(headerSize(header, nil))
		default:
			values := row.values(header, width)
			repeated.add(headerSize(header, values))
			body, opening = append(body, values), false
		}
	}
	if len(body) > 0 || !slices.ContainsFunc(blocks, func(b Block) bool { return b.Kind == Row }) {
		flush()
	}
	return blocks
}

// place gives each cell its column, repeats merged cells in the rows that they reach, and returns the width.
func place(rows []gridRow, repeated *repeats) (width int) {
	const cellSize = 64 // what a repeated cell costs beside its text
	var above []cell
	for i := range rows {
		var placed []cell
		column := 0
		put := func(c cell) {
			c.column = column
			placed, column = append(placed, c), column+c.across
		}
		for own := rows[i].cells; len(own) > 0 || len(above) > 0; {
			if len(above) > 0 && (above[0].column <= column || len(own) == 0) {
				c := above[0]
				above = above[1:]
				if len(own) > 0 && own[0].continued && own[0].text == "" && c.column == column {
					own, c.below = own[1:], 1
				}
				if c.below > 0 && repeated.add(cellSize+min(len(c.text), maxName)) {
					column = max(column, c.column)
					put(cell{text: Name(c.text), across: c.across, below: c.below - 1})
				}
				continue
			}
			put(own[0])
			own = own[1:]
		}
		rows[i].cells, above, width = placed, placed, max(width, column)
	}
	return width
}

// looksLikeHeader judges a first row that the file does not mark. Two columns are more often labels and their values.
func looksLikeHeader(rows []gridRow) bool {
	const longestHeader = 60
	first := rows[0]
	if len(rows) < 2 || len(first.cells) < 2 || len(rows[1].cells) < 2 || rows[1].header {
		return false
	}
	if len(first.cells) == 2 {
		return first.bold() && first.cells[1].text != "" && !rows[1].cells[0].bold()
	}
	if slices.ContainsFunc(first.cells[1:], func(c cell) bool { return c.text == "" }) {
		return false
	}
	return first.bold() && !rows[1].bold() || !slices.ContainsFunc(first.cells, func(c cell) bool {
		return len(c.text) > longestHeader || hasDigit(c.text)
	})
}

// stack adds a row to the header above it: "Fee" over "Monthly" gives "Fee Monthly".
func stack(header []string, row gridRow, width int) []string {
	if header == nil {
		header = make([]string, width)
	}
	for _, c := range row.cells {
		name := strings.TrimSuffix(c.text, ":")
		for i := c.column; i < c.column+c.across; i++ {
			if !strings.HasSuffix(" "+header[i], " "+name) {
				header[i] = strings.TrimSpace(header[i] + " " + name)
			}
			name = Name(name)
		}
	}
	return header
}

// values returns the row's text by column. A merged cell stands under each header that it covers.
func (r gridRow) values(header []string, width int) []string {
	if header == nil && len(r.cells) == 2 && r.cells[0].text != "" && r.cells[1].text != "" {
		label := r.cells[0].text
		if !finished.MatchString(label) {
			label += ":"
		}
		return []string{label + " " + r.cells[1].text}
	}
	values := make([]string, width)
	for _, c := range r.cells {
		values[c.column] = c.text
		for i := c.column + 1; i < c.column+c.across && header != nil; i++ {
			if header[i] != header[i-1] {
				values[i] = Name(c.text)
			}
		}
	}
	return values
}

// headerSize returns about how many bytes the header adds to a row; for a nil row, its own size.
func headerSize(header, row []string) (size int) {
	if row == nil {
		return len(strings.Join(header, ""))
	}
	for i, value := range row[:min(len(row), len(header))] {
		if value != "" {
			size += min(len(header[i]), maxName)
		}
	}
	return size
}
