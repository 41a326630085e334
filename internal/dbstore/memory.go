package dbstore

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/database"
)

const insertMemory = `INSERT INTO graph_memories (space, name, memory) VALUES ($1, $2, $3) ON CONFLICT (space, name) `

// Claim implements [graph.Rememberer].
func (s *Store) Claim(ctx context.Context, c graph.Checkpoint, m graph.Memory) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		if err := changeRow(ctx, tx, graph.ErrClaimed, insertMemory+`DO NOTHING`, m.Space, m.Key, string(data)); err != nil {
			return err
		}
		return save(ctx, tx, c)
	})
}

// Remember implements [graph.Rememberer].
func (s *Store) Remember(ctx context.Context, memories ...graph.Memory) error {
	return database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		for _, m := range memories {
			data, err := json.Marshal(m)
			if err == nil {
				_, err = tx.ExecContext(ctx, insertMemory+`DO UPDATE SET memory = excluded.memory`, m.Space, m.Key, string(data))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Recall implements [graph.Rememberer].
func (s *Store) Recall(ctx context.Context, space, key string) (graph.Memory, error) {
	found, err := s.memories(ctx, `space = $1 AND name = $2`, space, key)
	if err != nil {
		return graph.Memory{}, err
	}
	if len(found) == 0 {
		return graph.Memory{}, graph.ErrNotFound
	}
	return found[0], nil
}

// Memories implements [graph.Rememberer].
func (s *Store) Memories(ctx context.Context, space string) ([]graph.Memory, error) {
	found, err := s.memories(ctx, `space = $1`, space)
	slices.SortFunc(found, func(a, b graph.Memory) int { return strings.Compare(a.Key, b.Key) }) // whatever the database's collation
	return found, err
}

func (s *Store) memories(ctx context.Context, condition string, args ...any) ([]graph.Memory, error) {
	texts, err := database.Column(ctx, s.db, `SELECT memory FROM graph_memories WHERE `+condition, args...)
	if err != nil {
		return nil, err
	}
	found := make([]graph.Memory, len(texts))
	for i, text := range texts {
		if err := json.Unmarshal([]byte(text), &found[i]); err != nil {
			return nil, fmt.Errorf("a memory of %q is damaged: %w", args[0], err)
		}
	}
	return found, nil
}

// Spaces implements [graph.Rememberer].
func (s *Store) Spaces(ctx context.Context) ([]string, error) {
	spaces, err := database.Column(ctx, s.db, `SELECT DISTINCT space FROM graph_memories`)
	slices.Sort(spaces)
	return spaces, err
}

// Forget implements [graph.Rememberer].
func (s *Store) Forget(ctx context.Context, space string, keys ...string) error {
	return database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		for _, key := range keys {
			if _, err := tx.ExecContext(ctx, `DELETE FROM graph_memories WHERE space = $1 AND name = $2`, space, key); err != nil {
				return err
			}
		}
		return nil
	})
}
