package bridges

import "encoding/json"

// CopyReason is why a bridge wants a safety copy.
type CopyReason string

const (
	// SavedWork is the artist's work that its own file holds, and no copy.
	SavedWork CopyReason = "saved_work"
	// UnsavedWork is the artist's work that nothing on disk holds.
	UnsavedWork CopyReason = "unsaved_work"
	// AtStake comes before a step that discards, or that may crash the host.
	AtStake CopyReason = "at_stake"
	// UndoesArtist comes before an undo that takes the artist's work too.
	UndoesArtist CopyReason = "undoes_artist"
)

// Copier stores the safety copies that one request takes, one after another.
type Copier interface {
	// Begin returns an empty folder for a copy, or nothing if none is due.
	Begin(CopyReason) (folder string, err error)
	// Finish is called once that folder holds the whole copy.
	Finish(Copied) error
}

// Copied is what a bridge says of a copy that it has written.
type Copied struct {
	// Facts are the bridge's own, and go back to it with the copy. Lists of checkpoints show their "summary".
	Facts json.RawMessage `json:"facts"`
	// Part is set if it holds only that component.
	Part string `json:"part,omitempty"`
	// Seconds is how long writing it held the host.
	Seconds float64 `json:"seconds"`
	// ArtistsWork is set if it holds work of theirs that no earlier copy does.
	ArtistsWork bool `json:"artists_work,omitempty"`
	// AfterStep is set if the document was exactly as that step had left it.
	AfterStep string `json:"after_step,omitempty"`
}

// Step is a change that a request made to the document.
type Step struct {
	ID      string `json:"id"`
	Opening string `json:"opening"`
	Label   string `json:"label"`
	// The lists hold the first few names, and the counts cover them all.
	Created      []string `json:"created,omitempty"`
	CreatedCount int      `json:"created_count,omitempty"`
	Changed      []string `json:"changed,omitempty"`
	ChangedCount int      `json:"changed_count,omitempty"`
	Deleted      []string `json:"deleted,omitempty"`
	DeletedCount int      `json:"deleted_count,omitempty"`
	// NoUndo is set if the host's undo does not lead past it.
	NoUndo bool `json:"no_undo,omitempty"`
	// Undid is the id of the step that this one took back.
	Undid string `json:"undid,omitempty"`
}
