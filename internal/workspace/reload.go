package workspace

// ReloadProviders reads models.json and auth.json again, as after a sign-in that another workspace made.
func (w *Workspace) ReloadProviders() {
	w.LoadModels("")
	w.Auth.Reload()
	w.Auth.Rediscover()
}
