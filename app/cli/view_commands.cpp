#include "app/cli/command.h"
#include "core/base/table.h"
#include "core/store/views.h"

namespace lexiscope::cli {
namespace {

Reply savedViews(Invocation& invocation) {
    Workspace& workspace = invocation.workspace();
    const Json& given = invocation.given;
    std::vector<SavedView> views;
    if (!invocation.arguments.contains("VIEW")) {
        if (!given.empty()) throw UsageError("Name the view that --{} applies to.", given.begin().key());
        views = listViews(workspace);
    } else {
        const std::string& name = invocation.arguments.at("VIEW");
        views = {given.contains("from") ? saveView(workspace, name, ViewState::read(invocation.options.text("from")))
                                        : findView(workspace, name)};
        if (given.contains("out")) views.front().state.write(invocation.options.text("out"));
        if (invocation.options.flag("delete")) deleteView(workspace, views.front().id);
    }
    Json list = Json::array();
    Table table{{"Name", "Id", "Page", "Text"}};
    for (const SavedView& view : views) {
        list.push_back({{"id", view.id}, {"name", view.name}, {"view", view.state.json()}});
        table.rows.push_back({view.name, view.id.substr(0, 8), view.state.page, view.state.text});
    }
    return {list, table.toText()};
}

}  // namespace

std::vector<Command> viewCommands() {
    return {{.name = "views",
             .help = "List the saved views, or save, write out or delete one.",
             .arguments = {{"VIEW", "A view's name or id.", false}},
             .options = {textOption("from", "Save this view file under the name."),
                         textOption("out", "Write the view to a file that lexiscope --view opens."),
                         switchOption("delete", "Delete the view.")},
             .run = savedViews}};
}

}  // namespace lexiscope::cli
