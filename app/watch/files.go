package watch

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// No system reports what another computer writes to a network drive.
	recheckEvery = 10 * time.Second
	// unwatchedEvery applies where the system cannot watch, as when its limit on watches is used up.
	unwatchedEvery = time.Second
)

// Files calls notify when one of the paths, or a file directly inside one, may have changed, until ctx ends.
// They need not exist yet. paths is asked again after each change.
func Files(ctx context.Context, paths func() []string, notify func()) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		slog.Warn("files cannot be watched, so they are polled", "error", err)
		watcher = &fsnotify.Watcher{}
	} else {
		defer watcher.Close()
	}
	for ctx.Err() == nil {
		wanted, every := withLinkTargets(paths()), recheckEvery
		if err != nil || addWatches(watcher, wanted) != nil {
			every = unwatchedEvery
		}
		notify() // Only now, so that a change from before the watches is seen too.
		awaitChange(ctx, watcher, wanted, time.After(every))
	}
}

func withLinkTargets(paths []string) []string {
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil && target != path {
			paths = append(paths, target)
		}
	}
	return paths
}

// addWatches watches folders and never files, since editors save by replacing those.
func addWatches(watcher *fsnotify.Watcher, paths []string) (err error) {
	for _, path := range paths {
		err = errors.Join(err, watcher.Add(nearestFolder(path)))
	}
	return err
}

func nearestFolder(path string) string {
	for path != filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			break
		}
		path = filepath.Dir(path)
	}
	return path
}

func awaitChange(ctx context.Context, watcher *fsnotify.Watcher, paths []string, timeout <-chan time.Time) {
	const separator = string(filepath.Separator)
	for {
		select {
		case event := <-watcher.Events:
			if slices.ContainsFunc(paths, func(path string) bool {
				return filepath.Dir(event.Name) == path || strings.HasPrefix(path+separator, event.Name+separator)
			}) {
				return
			}
		case err := <-watcher.Errors:
			slog.Debug("some changes to files went unreported", "error", err)
			return
		case <-timeout:
			return
		case <-ctx.Done():
			return
		}
	}
}
