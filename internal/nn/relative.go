package nn

import (
	"math"

	"plumbline/internal/nn/kernel"
)

// relative holds DeBERTa's position keys and queries for one head. They do not
// depend on the input, so they are computed at load. Each has a column for every
// distance, not every bucket: the columns that a token needs are then adjacent,
// and form a band of the product.
type relative struct {
	keys, queries kernel.Packed
	origin        int // the column of distance 0
}

// scores sets dst(i, j) to what position adds to the attention of token i to token j.
func (r *relative) scores(dst, queries, keys kernel.Matrix, band *kernel.Matrix) {
	kernel.Transpose(dst, kernel.MulBand(band, keys, &r.queries, r.origin, queries.Rows))
	toPosition := kernel.MulBand(band, queries, &r.keys, r.origin, keys.Rows)
	for i := range dst.Rows {
		kernel.Add(dst.Row(i), toPosition.Row(i))
	}
}

// relativePositions gives every head of every layer its position keys and queries.
func (l *loader) relativePositions(prefix string, layers []layer) {
	data := l.append(nil, prefix+"encoder.rel_embeddings.weight", 2*l.Buckets, l.Hidden)
	norm := l.norm(prefix + "encoder.LayerNorm")
	if l.err != nil {
		return
	}
	embeddings := kernel.Dense(data, 2*l.Buckets, l.Hidden)
	for i := range embeddings.Rows {
		norm.apply(embeddings.Row(i))
	}
	origin, size := l.Positions-1, l.headSize()
	buckets := make([]int, 2*origin+1)
	for i := range buckets {
		buckets[i] = l.bucket(i - origin)
	}

	positions := &input{floats: embeddings}
	var keys, queries, byDistance kernel.Matrix
	byDistance.Resize(len(buckets), size)
	for i := range layers {
		layer := &layers[i]
		layer.key.apply(&keys, positions)
		layer.query.apply(&queries, positions)
		layer.relative = make([]relative, l.Heads)
		for head := range layer.relative {
			r := &layer.relative[head]
			r.origin = origin
			for column, bucket := range buckets {
				copy(byDistance.Row(column), queries.Row(bucket)[head*size:])
			}
			r.queries.Pack(byDistance)
			// Along a query's row the distance falls, so the keys run backwards.
			for column, bucket := range buckets {
				copy(byDistance.Row(2*origin-column), keys.Row(bucket)[head*size:])
			}
			r.keys.Pack(byDistance)
		}
	}
}

// bucket returns the row of the relative embeddings for a query that comes
// distance tokens after its key. Near distances have a row each; far ones share
// rows on a logarithmic scale.
func (c config) bucket(distance int) int {
	near := float64(c.Buckets / 2)
	if far := math.Abs(float64(distance)); far > near {
		steps := math.Log(far/near) / math.Log(float64(c.MaxDistance-1)/near) * (near - 1)
		distance = int(math.Copysign(near+math.Ceil(steps), float64(distance)))
	}
	return min(max(distance+c.Buckets, 0), 2*c.Buckets-1)
}
