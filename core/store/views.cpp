#include "core/store/views.h"

#include "core/base/json_file.h"

namespace lexiscope {
namespace {

constexpr int viewVersion = 1;

SavedView viewFromRow(const Json& row) {
    return {row.at("id"), row.at("name"), ViewState::from(jsonColumn(row, "state"))};
}

}  // namespace

Json ViewState::json() const {
    return {{"version", viewVersion}, {"page", page}, {"runs", runs}, {"text", text}, {"choices", choices}};
}

ViewState ViewState::from(const Json& value) {
    try {
        if (value.value("version", viewVersion) > viewVersion)
            throw Error("This view is from a newer Lexiscope. Update to open it.");
        ViewState view{value.at("page"), value.value("runs", std::vector<std::string>()), value.value("text", "")};
        view.choices.update(value.value("choices", Json::object()));
        return view;
    } catch (const Json::exception&) {
        throw Error(
            "This is not a Lexiscope view: it should be JSON with a “page”, and perhaps “runs”, “text” and “choices”.");
    }
}

ViewState ViewState::read(const Path& file) {
    const Json value = readWrittenJson(file);
    try {
        return from(value);
    } catch (const Error& error) {
        throw Error("{}: {}", file.string(), error.what());
    }
}

void ViewState::write(const Path& file) const {
    writeFile(file, toText(json(), 2) + '\n');
}

SavedView saveView(Workspace& workspace, const std::string& name, const ViewState& state, const std::string& id) {
    SavedView view{id, requireName(name), state};
    workspace.database().query("INSERT INTO views (id, name, state, created) VALUES (?, ?, ?, ?)",
                               {view.id, view.name, state.json(), timestamp()});
    return view;
}

std::vector<SavedView> listViews(Workspace& workspace) {
    std::vector<SavedView> views;
    for (const Json& row : workspace.database().query("SELECT * FROM views ORDER BY created DESC, rowid DESC"))
        views.push_back(viewFromRow(row));
    return views;
}

SavedView findView(Workspace& workspace, const std::string& reference) {
    return viewFromRow(workspace.findRow("views", "view", reference));
}

void deleteView(Workspace& workspace, const std::string& id) {
    workspace.database().query("DELETE FROM views WHERE id = ?", {id});
}

Json preference(Workspace& workspace, const std::string& name) {
    const auto rows = workspace.database().query("SELECT value FROM preferences WHERE name = ?", {name});
    return rows.empty() ? Json() : jsonColumn(rows.front(), "value");
}

std::vector<std::string> listPreference(Workspace& workspace, const std::string& name) {
    std::vector<std::string> items;
    for (const Json& item : preference(workspace, name)) {
        if (item.is_string()) items.push_back(item);
    }
    return items;
}

void setPreference(Workspace& workspace, const std::string& name, const Json& value) {
    if (!workspace.isWritable()) return;
    workspace.database().query("INSERT OR REPLACE INTO preferences (name, value) VALUES (?, ?)", {name, toText(value)});
}

}  // namespace lexiscope
