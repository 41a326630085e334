package server

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/planner/recipe"
)

// Each recipe keeps its last mostVersions texts, and so do the last mostDeleted recipes that were deleted.
const mostVersions, mostDeleted = 50, 100

// A RecipeVersion is a text that a recipe's file has had.
type RecipeVersion struct {
	Number int64     `json:"number" doc:"From 1, in the order of saving."`
	Saved  time.Time `json:"saved"`
	ETag   string    `json:"etag"`
}

// RecipeVersions returns the kept versions of a recipe, which may have been deleted. The latest comes first.
func (s *Server) RecipeVersions(ctx context.Context, name string) ([]RecipeVersion, error) {
	return decodeAll[RecipeVersion](ctx, s, `SELECT record FROM server_recipe_versions WHERE name = $1 ORDER BY number DESC`, s.recipeName(name))
}

// RecipeVersionText returns the YAML of a version.
func (s *Server) RecipeVersionText(ctx context.Context, name string, number int64) ([]byte, error) {
	texts, err := decodeAll[string](ctx, s, `SELECT yaml FROM server_recipe_versions WHERE name = $1 AND number = $2`, s.recipeName(name), number)
	if err != nil {
		return nil, err
	}
	if len(texts) == 0 {
		return nil, runs.NotFound.Because("version %d of the recipe %q is not kept", number, name)
	}
	return []byte(texts[0]), nil
}

// ForgetRecipeVersions deletes the kept versions of a recipe, and leaves its file.
func (s *Server) ForgetRecipeVersions(ctx context.Context, name string) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM server_recipe_versions WHERE name = $1`, s.recipeName(name))
	return err
}

// DeletedRecipes returns the names that have versions and no file, the latest first.
func (s *Server) DeletedRecipes(ctx context.Context) ([]string, error) {
	names, err := database.Column(ctx, s.db, `SELECT name FROM server_recipe_versions GROUP BY name ORDER BY MAX(kept) DESC`)
	present := s.config.Recipes.Names()
	return slices.DeleteFunc(append([]string{}, names...), func(name string) bool { return slices.Contains(present, name) }), err
}

// keepVersion stores what a recipe's file has now, unless that is its latest version. It needs the lock.
func (s *Server) keepVersion(ctx context.Context, path string) error {
	info, missing := os.Stat(path)
	text, unreadable := textfile.ReadUpTo(path, 1)
	if missing != nil || unreadable != nil {
		return nil //nolint:nilerr // there is no text to keep
	}
	name := recipe.NameOf(path)
	earlier, err := s.RecipeVersions(ctx, name)
	if err != nil {
		return err
	}
	version := RecipeVersion{Number: 1, Saved: info.ModTime().UTC(), ETag: ETag(text)}
	if len(earlier) > 0 {
		version.Number = earlier[0].Number
		if earlier[0].ETag != version.ETag {
			version.Number++
		}
	}
	const upsert = `INSERT INTO server_recipe_versions (name, number, kept, record, yaml) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (name, number) DO UPDATE SET kept = excluded.kept`
	if _, err := s.db.ExecContext(ctx, upsert, name, version.Number, time.Now().UnixNano(), encode(version), encode(string(text))); err != nil {
		return err
	}
	_, err = s.db.ExecContext(ctx, `DELETE FROM server_recipe_versions WHERE name = $1 AND number <= $2`, name, version.Number-mostVersions)
	return err
}

// trimDeleted forgets the recipes that were deleted longest ago.
func (s *Server) trimDeleted(ctx context.Context) error {
	deleted, err := s.DeletedRecipes(ctx)
	if err != nil {
		return err
	}
	for _, name := range deleted[min(len(deleted), mostDeleted):] {
		if err := s.ForgetRecipeVersions(ctx, name); err != nil {
			return err
		}
	}
	return nil
}
