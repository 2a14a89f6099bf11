package storefront

import (
	"context"
	"time"
)

// EventListService reads and fills gift registries, such as for a wedding.
type EventListService struct{ scope *scope }

// EventList is a gift registry.
type EventList struct {
	Name     string           `json:"name"`
	Type     string           `json:"type"`
	Date     time.Time        `json:"date"`
	Link     Link             `json:"link"`
	LogoURL  string           `json:"logoUrl"`
	Owner    string           `json:"owner"`    // only from Get
	Products []ProductSummary `json:"products"` // only from Get
}

// EventType is a kind of occasion that the store keeps lists for.
type EventType struct {
	Name    string `json:"name"`
	Link    Link   `json:"link"`
	LogoURL string `json:"logoUrl"`
}

// EventFilter narrows [EventListService.Search] by the fields that are set.
type EventFilter struct {
	Name string
	Type string
	Date time.Time
}

// Get returns the list that a token opens.
func (s EventListService) Get(ctx context.Context, token string) (EventList, error) {
	return get[EventList](ctx, s.scope, "EventList", object{"eventListToken": token})
}

// Search returns the lists that pass filter.
func (s EventListService) Search(ctx context.Context, filter EventFilter) ([]EventList, error) {
	return list[EventList](ctx, s.scope, "EventLists", object{"eventName": filter.Name, "eventType": filter.Type, "eventDate": dateTime(filter.Date)})
}

// Types returns the kinds of occasion.
func (s EventListService) Types(ctx context.Context) ([]EventType, error) {
	return list[EventType](ctx, s.scope, "EventTypes", nil)
}

// Add puts units on the list that a token opens.
func (s EventListService) Add(ctx context.Context, token string, units ...Units) error {
	return perform(ctx, s.scope, "AddToEventList", object{"eventListToken": token, "products": units})
}
