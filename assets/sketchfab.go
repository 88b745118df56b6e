package assets

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strconv"
)

var sketchfab = &Provider{
	ID: "sketchfab", Title: "Sketchfab", About: "Downloadable models, with your own account.", Switch: "ENABLE_SKETCHFAB", Family: Retrieval,
	Terms: "Each model has its own licence, and most need credit. Patchbay stores it on the imported object.",
	Sites: []*Site{{
		ID: "public", BaseURL: "https://api.sketchfab.com/v3", FileHosts: "Sketchfab's download and thumbnail hosts",
		Keys: []Key{{"API token", "SKETCHFAB_API_KEY"}}, authorize: bearer("Token"), catalogue: sketchfabAPI{},
		probe: func(ctx context.Context, s *Service) (string, error) {
			var me sketchfabUser
			err := s.ask(ctx, request{path: "/me"}, &me)
			return "Signed in as " + me.name(), err
		},
	}},
}

type sketchfabAPI struct{}

type sketchfabUser struct{ Username, DisplayName string }

func (u sketchfabUser) name() string { return cmp.Or(u.DisplayName, u.Username) }

type sketchfabModel struct {
	UID, Name, ViewerURL string
	User                 sketchfabUser
	License              struct{ Label string }
	FaceCount            int
	Thumbnails           struct {
		Images []struct {
			URL   string
			Width int
		}
	}
}

// found picks the thumbnail that is nearest to a width.
func (m sketchfabModel) found(width int) Found {
	found := Found{
		ID: m.UID, Kind: Model, Details: map[string]any{"faces": m.FaceCount},
		Title: m.Name, Author: m.User.name(), Licence: cmp.Or(m.License.Label, unknownLicence), Source: m.ViewerURL,
	}
	nearest := 0
	for _, image := range m.Thumbnails.Images {
		if miss := max(image.Width-width, width-image.Width); found.Thumbnail == "" || miss < nearest {
			found.Thumbnail, nearest = image.URL, miss
		}
	}
	return found
}

func (sketchfabAPI) search(ctx context.Context, s *Service, query Query) (page Page, err error) {
	terms := url.Values{"type": {"models"}, "downloadable": {"true"}, "q": {query.Text}, "count": {strconv.Itoa(query.Limit)}}
	if query.ViewOnlyToo {
		terms.Del("downloadable")
	}
	if query.Category != "" {
		terms.Set("categories", query.Category)
	}
	// The cursor is the query of the next page's link, so that a caller cannot aim the key elsewhere.
	if query.Cursor != "" {
		terms, err = url.ParseQuery(query.Cursor)
		if err != nil || !terms.Has("type") {
			return page, errCursor
		}
	}
	var reply struct {
		Results []sketchfabModel
		Next    string
	}
	err = s.ask(ctx, request{path: "/search", query: terms}, &reply)
	if next, err := url.Parse(reply.Next); err == nil {
		page.Next = next.RawQuery
	}
	for _, model := range reply.Results {
		page.Results = append(page.Results, model.found(256))
	}
	return page, err
}

func describeSketchfab(ctx context.Context, s *Service, uid string) (Found, error) {
	var model sketchfabModel
	err := s.ask(ctx, request{path: "/models/" + url.PathEscape(uid)}, &model)
	return model.found(720), err
}

func (sketchfabAPI) locate(ctx context.Context, s *Service, pick Pick) (delivery, error) {
	found, err := describeSketchfab(ctx, s, pick.ID)
	if err != nil {
		return delivery{}, err
	}
	var links struct{ GLB, GLTF struct{ URL string } }
	err = s.ask(ctx, request{path: "/models/" + url.PathEscape(pick.ID) + "/download"}, &links)
	link := cmp.Or(links.GLB.URL, links.GLTF.URL)
	if err == nil && link == "" {
		err = errors.New("Sketchfab offers no glTF download of this model")
	}
	return delivery{Asset{Kind: Model, Credit: found.Credit}, []remote{{url: link}}}, err
}

// SketchfabModel describes one model, with a large thumbnail.
func (l *Library) SketchfabModel(ctx context.Context, uid string) (Found, error) {
	s, err := l.service(sketchfab.ID)
	if err != nil {
		return Found{}, err
	}
	return describeSketchfab(ctx, s, uid)
}
