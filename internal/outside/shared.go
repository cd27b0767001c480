package outside

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"plumbline/internal/queue"
)

// maxSharedReply bounds one entry of the shared cache.
const maxSharedReply = 256 << 10

// Replicas is what several processes have in common. While they are out of touch,
// Await does not wait and Recall finds nothing.
type Replicas interface {
	// Await waits for one of the most slots under a name, and fails only if ctx ends.
	Await(ctx context.Context, name string, most int) (release func(), err error)
	// Recall returns nil for a name that has no value.
	Recall(name string) []byte
	Remember(name string, value []byte, keep time.Duration)
}

// acquire takes a local slot first, which alone bounds the requests when the replicas are out of touch.
func (c *Connection) acquire(ctx context.Context, ticket queue.Ticket) (release func(), err error) {
	leave, err := c.slots.Enter(ctx, ticket, 1)
	if err != nil {
		return nil, err
	}
	releaseShared := func() {}
	if replicas := c.service.Replicas; replicas != nil {
		if releaseShared, err = replicas.Await(ctx, c.service.Judge, c.service.Concurrency); err != nil {
			leave()
			return nil, err
		}
	}
	return func() {
		releaseShared()
		leave()
	}, nil
}

// answer finds a reply in the shared cache, or else calls the service. Keep is whether the reply is good.
func (c *Connection) answer(ctx context.Context, f *flight, key digest, body []byte, good func([]byte) bool) (reply []byte, keep bool, err error) {
	replicas := c.service.Replicas
	if replicas == nil {
		reply, err = c.call(ctx, f, body)
		return reply, err == nil && good(reply), err
	}
	name, seal := sealFor(key)
	if reply, err = seal.Open(nil, nil, replicas.Recall(name), nil); err == nil && good(reply) {
		return reply, true, nil
	}
	reply, err = c.call(ctx, f, body)
	if keep = err == nil && good(reply); keep && len(reply) <= maxSharedReply {
		replicas.Remember(name, seal.Seal(nil, nil, reply, nil), cacheFor)
	}
	return reply, keep, err
}

// sealFor encrypts a reply under its request's digest, which never leaves the process.
// A reply may quote the request, so only those who have the request can read it.
func sealFor(key digest) (name string, seal cipher.AEAD) {
	// Neither fails with a key of 32 bytes.
	block, _ := aes.NewCipher(key[:])
	seal, _ = cipher.NewGCMWithRandomNonce(block)
	hash := sha256.Sum256(key[:])
	return hex.EncodeToString(hash[:]), seal
}
