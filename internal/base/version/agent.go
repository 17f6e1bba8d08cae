package version

// UserAgent is how Tau names itself in HTTP requests.
const UserAgent = "Tau/" + Tau
