package history

import "slices"

// Delete takes a copy out of a document's history, and off the disk unless another document lists it.
// The document's latest stays on as a safety copy, since its host counts on that.
func (s *Store) Delete(documentID, id string) error {
	defer s.lock()()
	defer s.options.OnChange()
	d := s.withID(documentID)
	owner, index := s.owner(id)
	if d == nil || owner == nil {
		return nil
	}
	if err := s.fixNamesBefore(d, owner.copies[index]); err != nil {
		return err
	}
	isListed := slices.ContainsFunc(s.documents, func(other *document) bool {
		return other != d && slices.ContainsFunc(s.copiesOf(other), func(each Copy) bool { return each.ID == id })
	})
	switch {
	case isListed:
		d.Deleted = append(d.Deleted, id)
		return d.save()
	case id == d.newest().ID:
		return owner.copies[index].unname()
	}
	return owner.drop(id)
}

// fixNamesBefore keeps earlier copies from moving up into the name of one that goes.
func (s *Store) fixNamesBefore(d *document, going Copy) error {
	for _, each := range s.copiesOf(d) {
		if going.Name != "" && each.Name == going.Name && each.Time.Before(going.Time) {
			owner, index := s.owner(each.ID)
			owner.copies[index].Name = each.numbered()
			if err := owner.copies[index].save(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Unname gives a copy's name back to the one that had it before, and keeps it as a plain safety copy.
func (s *Store) Unname(id string) error {
	defer s.lock()()
	if owner, index := s.owner(id); owner != nil {
		return owner.copies[index].unname()
	}
	return nil
}

func (c *Copy) unname() error {
	c.Checkpoint, c.Name = false, ""
	return c.save()
}
