// Package creative lets assistants read the creative library. It knows of no host, so a result can do nothing in one.
package creative

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image/jpeg"
	"os"
	"strconv"

	"patchbay/mcp/tools"
	"patchbay/memory/creative"
)

const (
	picturesShown = 4
	// describedIn keeps a list of cards short. A card's own resource has all of its description.
	describedIn = 200
)

// Library is the creative library as the settings have it now.
type Library struct {
	// Gate says why it is off, if it is.
	Gate   func() error
	Card   func(id string) (creative.Card, error)
	Search func(context.Context, creative.Query) (creative.Found, error)
}

// Toolset declares the two resources, and a tool for clients that read no resources and for models that can see.
func (l Library) Toolset() tools.Toolset {
	sameAs := []string{"search_creative_library"}
	return tools.Toolset{
		Resources: []tools.Resource{{
			URI: "tdmcp://creative/cards/{id}", Name: "Artwork card", MIME: "application/json", Gate: l.Gate, Tools: sameAs, Read: l.readCard,
			Description: "One artwork of the creative library, with its museum and licence.",
		}, {
			URI: "tdmcp://creative/search{?q,k,license,type,tags}", Name: "Creative library search", MIME: "application/json", Gate: l.Gate, Tools: sameAs, Read: l.readSearch,
			Description: "The k artworks nearest to q, for inspiration. license, type and tags are lists with commas.",
		}},
		Tools: []tools.Tool{{
			Name: "search_creative_library", Group: "creative", Effect: tools.Reads, Gate: l.Gate, Handler: tools.Handle(l.search),
			Description: "Find museum artworks by mood, subject or artist, for inspiration. Returns their cards and licences, and pictures of the first few.",
			Keywords:    "reference painting art rag palette repertoire",
		}},
	}
}

func (l Library) readCard(_ context.Context, _ *tools.Call, variables map[string]string) (string, error) {
	card, err := l.Card(variables["id"])
	if err != nil {
		return "", err
	}
	result, err := tools.JSON(card)
	return result.Text, err
}

type searchArguments struct {
	Query    string   `json:"query"`
	K        int      `json:"k" default:"8" min:"1" max:"100" doc:"How many"`
	Licences []string `json:"license,omitempty" enum:"CC0,PublicDomain,Restricted,Unknown"`
	Types    []string `json:"type,omitempty" doc:"Such as painting or print"`
	Tags     []string `json:"tags,omitempty" doc:"All must match"`
}

func (l Library) find(ctx context.Context, arguments searchArguments) (creative.Found, tools.Result, error) {
	found, err := l.Search(ctx, creative.Query{Words: arguments.Query, Limit: arguments.K, Licences: arguments.Licences, Types: arguments.Types, Tags: arguments.Tags})
	if err != nil {
		return found, tools.Result{}, err
	}
	for i, hit := range found.Results {
		found.Results[i].Description, found.Results[i].PictureURL = fmt.Sprintf("%.*s", describedIn, hit.Description), ""
	}
	result, err := tools.JSON(found)
	return found, result, err
}

func (l Library) readSearch(ctx context.Context, _ *tools.Call, variables map[string]string) (string, error) {
	k, _ := strconv.Atoi(cmp.Or(variables["k"], "8"))
	_, result, err := l.find(ctx, searchArguments{variables["q"], k, []string{variables["license"]}, []string{variables["type"]}, []string{variables["tags"]}})
	return result.Text, err
}

func (l Library) search(ctx context.Context, _ *tools.Call, arguments searchArguments) (tools.Result, error) {
	found, result, err := l.find(ctx, arguments)
	for _, hit := range found.Results {
		if hit.Picture == "" || len(result.Images) == picturesShown {
			continue
		}
		file, _ := os.ReadFile(hit.Picture)
		if picture, err := jpeg.Decode(bytes.NewReader(file)); err == nil {
			result.Images = append(result.Images, tools.NewImage(tools.Shrink(picture, 400)))
			result.Text += fmt.Sprintf("\nPicture %d is %s.", len(result.Images), hit.ID)
		}
	}
	return result, err
}
