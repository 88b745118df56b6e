package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/disk"
)

// These bound safety copies and steps. A checkpoint stays until it is deleted.
const (
	// keptCopies is for each document and each worth.
	keptCopies = 30
	keptFor    = 30 * 24 * time.Hour
	keptBytes  = 10 << 30
)

// worth orders safety copies by what would be lost with them, so that many of one kind push out none of another.
type worth int

const (
	// assistantsWork can be asked for again.
	assistantsWork worth = iota
	// leftBehind is where a restore started from.
	leftBehind
	artistsWork
	// newest is what a crash falls back on.
	newest
)

func (d *document) worthOf(c Copy) worth {
	switch {
	case c.ID == d.newest().ID:
		return newest
	case c.ArtistsWork:
		return artistsWork
	case c.Name != "" && !c.Repeats:
		return leftBehind
	}
	return assistantsWork
}

// Hold keeps a copy from being pruned until release is called, as while it is restored.
func (s *Store) Hold(id string) (release func()) {
	defer s.lock()()
	s.held = append(s.held, id)
	return func() {
		defer s.lock()()
		index := slices.Index(s.held, id)
		s.held = slices.Delete(s.held, index, index+1)
	}
}

func (s *Store) prune() {
	type candidate struct {
		Copy
		owner *document
		worth worth
	}
	var kept []candidate
	var bytes int64
	for _, d := range slices.Clone(s.documents) {
		counts := map[worth]int{}
		for _, each := range slices.Backward(slices.Clone(d.copies)) {
			if each.Checkpoint || slices.Contains(s.held, each.ID) {
				continue
			}
			worth := d.worthOf(each)
			counts[worth]++
			if counts[worth] > keptCopies || time.Since(each.Time) > keptFor {
				logFailure(d.drop(each.ID))
				continue
			}
			kept, bytes = append(kept, candidate{each, d, worth}), bytes+each.Bytes
		}
		isParent := slices.ContainsFunc(s.documents, func(other *document) bool { return other.Parent == d.ID })
		if len(s.copiesOf(d)) == 0 && len(d.copies) == 0 && time.Since(d.changed) > keptFor && !isParent {
			logFailure(s.remove(d))
		}
	}
	slices.SortFunc(kept, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.worth, b.worth), byTime(a.Copy, b.Copy)) })
	// The very latest stays, however large.
	for room := s.room(bytes); bytes > room && len(kept) > 1; kept = kept[1:] {
		logFailure(kept[0].owner.drop(kept[0].ID))
		bytes -= kept[0].Bytes
	}
}

// room leaves most of a disk that is nearly full for the artist's own saves.
func (s *Store) room(used int64) int64 {
	usage, err := disk.Usage(s.options.Home)
	if err != nil {
		return keptBytes
	}
	return min(keptBytes, (int64(usage.Free)+used)/4)
}
