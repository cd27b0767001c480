package pdf

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	maxMemory = 1 << 30
	wasmPage  = 64 << 10
	idleTime  = 30 * time.Second
)

// engine runs PDFium as WebAssembly, for one file at a time. Compiling it is
// costly, so it starts with the first file and is kept until it falls idle.
type engine struct {
	mu     sync.Mutex
	pool   pdfium.Pool
	cancel context.CancelFunc
	idle   *time.Timer
}

var shared engine

// run gives work a fresh instance, and interrupts it after limit.
func (e *engine) run(limit time.Duration, work func(pdfium.Pdfium) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.pool == nil {
		if err := e.start(); err != nil {
			return fmt.Errorf("start the PDF reader: %w", err)
		}
	}
	defer e.idle.Reset(idleTime)
	instance, err := e.pool.GetInstance(time.Minute)
	if err != nil {
		e.stop()
		return fmt.Errorf("start the PDF reader: %w", err)
	}
	deadline := time.AfterFunc(limit, e.cancel)
	err = work(instance)
	_ = instance.Close() // its memory is discarded either way
	if !deadline.Stop() {
		e.stop()
		return fmt.Errorf("the PDF takes more than %s to read", limit)
	}
	return err
}

func (e *engine) start() error {
	ctx, cancel := context.WithCancel(context.Background())
	pool, err := webassembly.Init(webassembly.Config{
		Context: ctx, MaxIdle: 1, MaxTotal: 1, Stdout: io.Discard, Stderr: io.Discard,
		FSConfig: wazero.NewFSConfig(), // the default mounts the whole disk
		RuntimeConfig: wazero.NewRuntimeConfig().
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(maxMemory / wasmPage).
			WithCloseOnContextDone(true),
	})
	if err != nil {
		cancel()
		return err
	}
	e.pool, e.cancel = pool, cancel
	e.idle = time.AfterFunc(idleTime, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.stop()
	})
	return nil
}

func (e *engine) stop() {
	if e.pool != nil {
		_ = e.pool.Close() // fails only if already closed
		e.cancel()
		e.pool = nil
	}
}
