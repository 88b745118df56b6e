package assets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// Options configure a Library.
type Options struct {
	// Home is Patchbay's state folder.
	Home string
	// Choices and CacheBytes return the settings as they are now.
	Choices    func() map[string]Choice
	CacheBytes func() int64
	// HasSecret must be quick. Secret may have to ask a keyring.
	HasSecret func(name string) bool
	Secret    func(name string) (string, error)
	// Stopping ends when the hub does, which suspends generations and does not cancel them.
	Stopping context.Context
}

// Library is every provider, behind its gate.
type Library struct {
	Cache   *Cache
	options Options
	// following holds the ids of the generations that are being waited for.
	following sync.Map

	mu     sync.Mutex
	health map[string]Health
	// found holds recent results by provider and id, or link, for catalogues that cannot look them up.
	found map[[2]string]Found
}

const maxRemembered = 5000

// New contacts nobody and writes nothing.
func New(options Options) *Library {
	return &Library{
		Cache:   &Cache{folder: filepath.Join(options.Home, "cache", "assets"), maxBytes: options.CacheBytes},
		options: options, health: map[string]Health{}, found: map[[2]string]Found{},
	}
}

// Setups returns every provider as it is set up now.
func (l *Library) Setups() []Setup { return Resolve(l.options.Choices()) }

// Setup returns one provider as it is set up now.
func (l *Library) Setup(id string) (Setup, error) {
	for _, provider := range Providers {
		if provider.ID == id {
			return resolve(provider, l.options.Choices()[id]), nil
		}
	}
	return Setup{}, fmt.Errorf("there is no provider %.40q", id)
}

const onThePanel = "on the Providers page of Patchbay's panel"

// Gate says why a provider cannot be used now. It contacts nobody.
func (l *Library) Gate(id string) error {
	setup, err := l.Setup(id)
	if err != nil {
		return err
	}
	if err := cmp.Or(setup.switchedOff(), setup.conflict(l.Setups()), l.incomplete(setup)); err != nil {
		return err
	}
	if health := l.Health(setup); setup.Site.SelfHosted != "" && !health.OK {
		return fmt.Errorf("%s at %s is not answering: %s. Its tools come back by themselves once it does", setup.Title, setup.URL, cmp.Or(health.Text, "it is still being checked"))
	}
	return nil
}

// SwitchedOff is the part of Gate that the artist decides. Unlike an outage, it ends work under way.
func (l *Library) SwitchedOff(id string) error {
	setup, err := l.Setup(id)
	if err != nil {
		return err
	}
	return setup.switchedOff()
}

func (s Setup) switchedOff() error {
	switch {
	case s.On:
		return nil
	case s.SwitchedBy != "":
		return fmt.Errorf("%s is switched off by the variable %s", s.Title, s.SwitchedBy)
	}
	return fmt.Errorf("%s is switched off. The artist can enable it %s", s.Title, onThePanel)
}

func (l *Library) incomplete(setup Setup) error {
	for i, key := range setup.Site.Keys {
		if variable(key.Variable) == "" && !l.options.HasSecret(setup.SecretName(i)) {
			return fmt.Errorf("%s needs its %s. The artist can save one %s, or set %s", setup.Title, key.Label, onThePanel, key.Variable)
		}
	}
	return setup.Problem
}

// service passes the gate and fetches the keys.
func (l *Library) service(id string) (*Service, error) {
	if err := l.Gate(id); err != nil {
		return nil, err
	}
	setup, _ := l.Setup(id)
	return l.connect(setup)
}

func (l *Library) connect(setup Setup) (*Service, error) {
	if err := l.incomplete(setup); err != nil {
		return nil, err
	}
	base, _ := ParseURL(setup.URL)
	s := &Service{title: setup.Title, site: setup.Site, base: base, model: setup.Model}
	// A service may keep its files on another port of its own computer.
	s.reach = func(address *url.URL) bool { return strings.EqualFold(address.Hostname(), base.Hostname()) }
	for i, key := range setup.Site.Keys {
		secret := variable(key.Variable)
		if secret == "" {
			var err error
			secret, err = l.options.Secret(setup.SecretName(i))
			if err != nil {
				return nil, err
			}
		}
		s.keys = append(s.keys, secret)
	}
	return s, nil
}

// web fetches a caller's links. Of private addresses, it reaches only the services that are switched on.
func (l *Library) web() *Service {
	setups := l.Setups()
	return &Service{title: "The link's server", site: &Site{}, reach: func(address *url.URL) bool {
		return slices.ContainsFunc(setups, func(setup Setup) bool {
			base, err := ParseURL(setup.URL)
			return setup.On && err == nil && origin(base) == origin(address)
		})
	}}
}

// Search asks a catalogue.
func (l *Library) Search(ctx context.Context, id string, query Query) (Page, error) {
	s, err := l.service(id)
	if err != nil {
		return Page{}, err
	}
	page, err := s.site.catalogue.search(ctx, s, query)
	page.Results = append([]Found{}, page.Results[:min(len(page.Results), query.Limit)]...)
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.found) > maxRemembered {
		clear(l.found)
	}
	for _, found := range page.Results {
		if found.delivery != nil {
			l.found[[2]string{id, found.ID}], l.found[[2]string{id, found.delivery.files[0].url}] = found, found
		}
	}
	return page, err
}

// errSearchAgain is the answer of a catalogue that cannot look an id up.
var errSearchAgain = errors.New("that id is not among the recent results, and this service cannot look one up; search again")

type searchOnly struct{}

func (searchOnly) locate(context.Context, *Service, Pick) (delivery, error) {
	return delivery{}, errSearchAgain
}

// Download returns a catalogue's asset, from the cache if it is there. The id may be a link from a search.
func (l *Library) Download(ctx context.Context, id string, pick Pick) (Asset, error) {
	s, err := l.service(id)
	if err != nil {
		return Asset{}, err
	}
	l.mu.Lock()
	found, remembered := l.found[[2]string{id, pick.ID}]
	l.mu.Unlock()
	if remembered {
		pick.ID = found.ID
	} else if strings.Contains(pick.ID, "://") {
		return l.DownloadModel(ctx, pick.ID)
	}
	return l.Cache.get(fmt.Sprint(id, s.base, pick), func(folder string) (Asset, error) {
		return s.collect(ctx, folder, func() (delivery, error) {
			if remembered {
				return *found.delivery, nil
			}
			return s.site.catalogue.locate(ctx, s, pick)
		})
	})
}

// collect downloads what locate returns, and asks it once more if a link has expired.
func (s *Service) collect(ctx context.Context, folder string, locate func() (delivery, error)) (asset Asset, err error) {
	for range 2 {
		var d delivery
		d, err = locate()
		if err == nil {
			asset, err = s.receive(ctx, d, folder)
		}
		if err != nil {
			_ = os.RemoveAll(folder)
		}
		if !errors.Is(err, errExpired) {
			break
		}
	}
	asset.Folder = folder
	return asset, err
}

// DownloadModel fetches a model, or a zip that holds one, from a caller's link.
func (l *Library) DownloadModel(ctx context.Context, link string) (Asset, error) {
	return l.downloadLinks(ctx, Model, remote{url: link})
}

// linkedRoles are the maps that come as single links. The first is always there.
var linkedRoles = []string{"color", "normal", "roughness"}

// DownloadMaterial fetches a caller's links to a material's maps, by role.
func (l *Library) DownloadMaterial(ctx context.Context, links map[string]string) (Asset, error) {
	var files []remote
	for _, role := range linkedRoles {
		if links[role] != "" {
			files = append(files, remote{url: links[role], role: role})
		}
	}
	return l.downloadLinks(ctx, Material, files...)
}

func (l *Library) downloadLinks(ctx context.Context, kind Kind, files ...remote) (Asset, error) {
	address, err := ParseURL(files[0].url)
	if err != nil {
		return Asset{}, err
	}
	address.RawQuery, address.User = "", nil // They may hold a credential.
	credit := Credit{Title: filepath.Base(address.Path), Licence: unknownLicence, Source: address.String()}
	l.mu.Lock()
	if found, remembered := l.found[[2]string{"ambientcg", files[0].url}]; remembered {
		credit = found.Credit
	}
	l.mu.Unlock()
	// What a link points to can change, so it is never answered from the cache.
	return l.Cache.get(fmt.Sprint(files, time.Now()), func(folder string) (Asset, error) {
		return l.web().receive(ctx, delivery{Asset{Kind: kind, Credit: credit}, files}, folder)
	})
}

// Picture fetches an image from a caller's link.
func (l *Library) Picture(ctx context.Context, link string) (Picture, error) {
	return l.web().picture(ctx, link)
}

// thumbnailTimeout keeps a slow image host from holding up a search.
const thumbnailTimeout = 5 * time.Second

// Thumbnails fetches the pictures of results. One that cannot be had is empty.
func (l *Library) Thumbnails(ctx context.Context, id string, results []Found) []Picture {
	pictures := make([]Picture, len(results))
	s, err := l.service(id)
	if err != nil {
		return pictures
	}
	ctx, cancel := context.WithTimeout(ctx, thumbnailTimeout)
	defer cancel()
	var fetching sync.WaitGroup
	for i, found := range results {
		fetching.Go(func() {
			if picture, err := s.picture(ctx, found.Thumbnail); err == nil {
				pictures[i] = picture
			}
		})
	}
	fetching.Wait()
	return pictures
}
