package creative

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"html"
	"image/jpeg"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/time/rate"
)

const (
	// maxFailures in a row mean that it is the museum that is down, and not one record.
	maxFailures = 3
	maxPixels   = 40_000_000
)

// Order says what a sync should fetch.
type Order struct {
	Museums []*Museum
	// Limit is how many new cards to take from each.
	Limit int
	// Topic, if set, takes only works that the museum's own search finds for it.
	Topic string
	// Refresh starts from the beginning, and reads again the cards that the library has.
	Refresh bool
	// Mirror, if set, is asked for HOST/PATH in place of each museum.
	Mirror *url.URL
}

// Progress is how far the sync of one museum is.
type Progress struct {
	Museum *Museum
	// Cards are those read, and Skipped the records and pictures that could not be.
	Cards, Limit, Pictures, Skipped int
	// Done is set in the last report. Then Complete says that the museum has no more, and Err why it stopped early.
	Done, Complete bool
	Err            error
}

// Sync adds cards from where the last sync of that topic stopped. Each is kept as it arrives, so
// nothing is lost by stopping it. The museums run side by side, and report one at a time.
func (l *Library) Sync(ctx context.Context, order Order, report func(Progress)) error {
	db, release, err := l.claim()
	if err != nil {
		return err
	}
	defer release()
	order.Topic = strings.ToLower(strings.Join(strings.Fields(order.Topic), " "))
	var all sync.WaitGroup
	var reporting sync.Mutex
	failures := make([]error, len(order.Museums))
	for i, museum := range order.Museums {
		all.Go(func() {
			s := museumSync{Library: l, db: db, order: order, Museum: museum, Limit: order.Limit}
			s.connection = &connection{museum: museum, mirror: order.Mirror, pace: rate.NewLimiter(rate.Every(museum.pause), 1)}
			s.report = func() {
				reporting.Lock()
				defer reporting.Unlock()
				report(s.Progress)
			}
			s.Err, s.Done = s.run(ctx), true
			if s.Err != nil {
				failures[i] = fmt.Errorf("%s: %w", museum.Title, s.Err)
			}
			s.report()
		})
	}
	all.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return errors.Join(failures...)
}

// museumSync is the sync of one museum.
type museumSync struct {
	*Library
	Progress
	db         *sql.DB
	connection *connection
	order      Order
	report     func()
	failures   int
}

func (s *museumSync) run(ctx context.Context) error {
	owed, err := s.cards(ctx, `picture = ? AND id GLOB ? ORDER BY random()`, pictureWanted, s.Museum.ID+"-*")
	if err != nil {
		return err
	}
	if err := s.readPages(ctx); err != nil {
		return err
	}
	for _, card := range owed {
		if err := s.fetchPicture(ctx, card.ID); err != nil {
			return err
		}
	}
	return nil
}

// readPages moves the bookmark only past whole pages. Within one, the cards that are held mark the place.
func (s *museumSync) readPages(ctx context.Context) error {
	listing, bookmark, seen := s.Museum.ID+" "+s.order.Topic, "", map[string]bool{}
	if err := s.db.QueryRow(`SELECT page FROM bookmarks WHERE listing = ? AND NOT ?`, listing, s.order.Refresh).Scan(&bookmark); err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	for s.Cards < s.Limit && !s.Complete {
		seen[bookmark] = true
		found, err := s.Museum.list(ctx, s.connection, s.order.Topic, bookmark)
		if err != nil {
			return err
		}
		for _, each := range found.works {
			if s.Cards == s.Limit {
				return nil
			}
			if err := s.read(ctx, each); err != nil {
				return err
			}
		}
		bookmark, s.Complete = found.next, found.next == "" || seen[found.next]
		if s.Complete {
			bookmark = "" // The next sync looks through it again for new works.
		}
		if _, err := s.db.Exec(`INSERT OR REPLACE INTO bookmarks SELECT ?, ? WHERE NOT ?`, listing, bookmark, s.order.Refresh); err != nil {
			return err
		}
	}
	return nil
}

var (
	plainID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z]+-\w{1,40}$`) })
	markup  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`</?[a-zA-Z][^>]*>|[\p{Cc}]`) })
)

func (s *museumSync) read(ctx context.Context, listed work) error {
	id := s.Museum.ID + "-" + listed.id
	if _, unknown := s.Card(id); unknown == nil && !s.order.Refresh {
		return nil
	}
	defer s.report()
	card, err := listed.card()
	card = card.tidied()
	if err == nil && (card.Title == "" || !plainID().MatchString(id)) {
		err = errGone
	}
	if err != nil {
		return s.skip(ctx, err)
	}
	card.ID, card.Museum = id, s.Museum.Title
	if err := s.put(s.db, card); err != nil {
		return err
	}
	s.Cards, s.failures = s.Cards+1, 0
	return s.fetchPicture(ctx, id)
}

// skip passes over one failure, and gives up after several.
func (s *museumSync) skip(ctx context.Context, cause error) error {
	if !errors.Is(cause, errGone) && !errors.Is(cause, errForeign) {
		s.failures++
	}
	if ctx.Err() != nil || s.failures >= maxFailures {
		return cause
	}
	s.Skipped++
	return nil
}

// tidied makes plain, bounded text of a museum's, which may hold HTML.
func (c Card) tidied() Card {
	plain := func(text string, limit int) string {
		return fmt.Sprintf("%.*s", limit, strings.Join(strings.Fields(markup().ReplaceAllString(html.UnescapeString(text), " ")), " "))
	}
	for _, field := range []*string{&c.Title, &c.Artist, &c.Date, &c.Type, &c.Medium, &c.Rights, &c.URL} {
		*field = plain(*field, 300)
	}
	tags := c.Tags
	c.Description, c.Tags = plain(c.Description, 1500), nil
	for _, tag := range tags {
		tag = plain(tag, 80)
		if tag != "" && len(c.Tags) < 30 && !slices.Contains(c.Tags, tag) {
			c.Tags = append(c.Tags, tag)
		}
	}
	return c
}

// fetchPicture leaves one that fails wanted, for the next sync, unless it can never come.
func (s *museumSync) fetchPicture(ctx context.Context, id string) error {
	card, err := s.Card(id)
	if err != nil || card.PictureURL == "" || card.Picture != "" {
		return err
	}
	state := pictureKept
	file, failure := s.connection.get(ctx, card.PictureURL, "image/jpeg")
	if size, err := jpeg.DecodeConfig(bytes.NewReader(file)); failure == nil && (err != nil || size.Width*size.Height > maxPixels) {
		failure = errors.New("what it sent for a picture is not one")
	}
	switch {
	case failure == nil:
		// Half a file is never used: the card says that it has a picture only once this has returned.
		if err := os.WriteFile(s.pictureFile(id), file, 0o600); err != nil {
			return err
		}
		s.Pictures, s.failures = s.Pictures+1, 0
	case errors.Is(failure, errGone) || errors.Is(failure, errForeign):
		s.Skipped, state = s.Skipped+1, noPicture
	default:
		return s.skip(ctx, failure)
	}
	return change(s.db, func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE cards SET picture = ? WHERE id = ?`, state, id)
		return err
	})
}

// String words a report for people.
func (p Progress) String() string {
	text := fmt.Sprintf("%d of %d cards, %d pictures", p.Cards, p.Limit, p.Pictures)
	if p.Done {
		text = fmt.Sprintf("%d cards, %d pictures", p.Cards, p.Pictures)
	}
	if p.Skipped > 0 {
		text += fmt.Sprintf(", %d skipped", p.Skipped)
	}
	if p.Complete && p.Done {
		text += "; it has no more"
	}
	return text
}
