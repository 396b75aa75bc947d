#pragma once

#include <string>
#include <vector>

#include "core/store/workspace.h"

namespace lexiscope {

/// The full state of a page. Saved views, --view, Copy as command and reopening the window all use it.
struct ViewState {
    std::string page;
    std::vector<std::string> runs;  ///< Run ids; a hand-written file may use names instead.
    std::string text;
    Json choices = Json::object();  ///< The page's options; a page ignores unknown keys.

    Json json() const;
    /// Throws if the value is not a view, or is one of a newer version.
    static ViewState from(const Json& value);
    static ViewState read(const Path& file);
    void write(const Path& file) const;
    bool operator==(const ViewState&) const = default;
};

struct SavedView {
    std::string id;
    std::string name;
    ViewState state;
    bool operator==(const SavedView&) const = default;
};

SavedView saveView(Workspace& workspace, const std::string& name, const ViewState& state,
                   const std::string& id = newId());
/// Returns the views, newest first.
std::vector<SavedView> listViews(Workspace& workspace);
SavedView findView(Workspace& workspace, const std::string& reference);
void deleteView(Workspace& workspace, const std::string& id);

/// Returns null if the preference was never set.
Json preference(Workspace& workspace, const std::string& name);
/// Returns the strings of a preference that is a list. It is empty if the preference was never set.
std::vector<std::string> listPreference(Workspace& workspace, const std::string& name);
void setPreference(Workspace& workspace, const std::string& name, const Json& value);

}  // namespace lexiscope
