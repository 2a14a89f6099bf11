// Package codec is the project's JSON library, held to encoding/json's results.
package codec

import json "github.com/goccy/go-json"

// Marshal returns the JSON encoding of v.
func Marshal(v any) ([]byte, error) { return json.Marshal(v) }

// Unmarshal fills v from data.
func Unmarshal(data []byte, v any) error { return json.Unmarshal(data, v) }
