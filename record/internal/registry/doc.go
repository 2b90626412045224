// Package registry answers what Hindsight knows of a type of event: its role, the fields that it
// needs, and how to map the IDs and texts among its details.
//
// It states none of that itself. Each type is one entry of the table in record/types.go, and its fields are
// those of its schema. The package record fills [Types] from there when it is initialised, so that check and edit
// can ask without the answers becoming released API. Packages outside record have record.Custom.Known.
//
// Since record imports this package, the events and mappings in it are typed as any.
package registry
