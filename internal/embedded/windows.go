package embedded

import "slices"

// windows covers ids with the fewest windows of at most size that share overlap
// with their neighbours. Their lengths differ by one at most, so that none is a
// scrap. There is always one, even for no ids.
func windows(ids []int32, size, overlap int) [][]int32 {
	if len(ids) <= size {
		return [][]int32{ids}
	}
	span, stride := len(ids)-overlap, size-overlap
	parts := make([][]int32, (span+stride-1)/stride)
	for i := range parts {
		parts[i] = slices.Clip(ids[i*span/len(parts) : (i+1)*span/len(parts)+overlap])
	}
	return parts
}
