package assets

import (
	"cmp"
	"context"
	"slices"
)

const sceneSmithURL, sceneSmithVariables = "http://localhost:8005", "SCENESMITH_COMPAT"

var hssd = &Provider{
	ID: "hssd", Title: "SceneSmith HSSD", About: "Furniture and props from your own SceneSmith server.", Switch: backendVariable, Family: Retrieval,
	Terms: "The server gives no licence. HSSD is believed to be for non-commercial use only; check before you ship.",
	Sites: []*Site{{
		ID: "scenesmith", BaseURL: sceneSmithURL, SelfHosted: sceneSmithVariables, catalogue: sceneSmithModels{},
		probe: healthy("/hssd/healthz", map[string]any{"status": "ok", "service": "hssd", "ready": true}),
	}},
}

const sceneSmithMaxResults = 20

type sceneSmithModels struct{ searchOnly }

func (sceneSmithModels) search(ctx context.Context, s *Service, query Query) (page Page, err error) {
	var reply struct {
		Candidates []struct {
			ID             string `json:"hssd_id"`
			Name, Category string
			Metres         []float64 `json:"size_m"`
			URL            string    `json:"download_url"`
		}
	}
	body := map[string]any{"query": query.Text, "object_type": cmp.Or(query.Type, "FURNITURE"), "top_k": min(query.Limit, sceneSmithMaxResults)}
	if query.Metres != nil {
		body["desired_dimensions_m"] = query.Metres
	}
	err = s.ask(ctx, request{path: "/hssd/v1/search", json: body}, &reply)
	for _, model := range reply.Candidates {
		link := s.link(model.URL)
		credit := Credit{Title: model.Name, Licence: unknownLicence + "; HSSD is believed to be non-commercial", Source: "HSSD " + model.ID}
		page.Results = append(page.Results, Found{
			ID: model.ID, Kind: Model, Credit: credit,
			Details:  map[string]any{"category": model.Category, "size_m": model.Metres, "download_url": link},
			delivery: &delivery{Asset{Kind: Model, Credit: credit, Metres: slices.Max(append(model.Metres, 0))}, []remote{{url: link}}},
		})
	}
	return page, err
}

type sceneSmithMaterials struct{ searchOnly }

func (sceneSmithMaterials) search(ctx context.Context, s *Service, query Query) (page Page, err error) {
	var reply struct {
		Candidates []struct {
			ID       string `json:"material_id"`
			Textures map[string]string
		}
	}
	err = s.ask(ctx, request{path: "/ambientcg/v1/search", json: map[string]any{"query": query.Text, "top_k": min(query.Limit, sceneSmithMaxResults)}}, &reply)
	for _, material := range reply.Candidates {
		credit := ambientCGAsset{ID: material.ID}.credit()
		found := Found{
			ID: material.ID, Kind: Material, Credit: credit, Details: map[string]any{},
			Thumbnail: s.link(material.Textures["color_url"]), delivery: &delivery{Kind: Material, Credit: credit},
		}
		for _, role := range linkedRoles {
			if link := s.link(material.Textures[role+"_url"]); link != "" {
				found.Details[role+"_url"] = link
				found.delivery.files = append(found.delivery.files, remote{url: link, role: role})
			}
		}
		if found.Thumbnail != "" {
			page.Results = append(page.Results, found)
		}
	}
	return page, err
}
