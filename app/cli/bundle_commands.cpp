#include "app/cli/command.h"
#include "core/base/strings.h"
#include "core/base/text_reader.h"
#include "core/bundles/bundle.h"
#include "core/lessons/shelf.h"
#include "core/runs/run_report.h"
#include "core/store/answers.h"

namespace lexiscope::cli {

namespace {

Reply printAnswers(Invocation& invocation) {
    Reply reply{Json::array(), ""};
    for (const auto& [author, text] : listAnswers(invocation.workspace())) {
        reply.json.push_back({{"author", author}, {"answers", text}});
        Table lines{{"By " + author}};
        for (const std::string_view line : split(text, '\n')) lines.rows.push_back({std::string(line)});
        reply.text += lines.toText() + '\n';
    }
    if (reply.text.empty()) reply.text = "No bundle has brought written answers.\n";
    return reply;
}

}  // namespace

Reply exportBundle(Invocation& invocation) {
    Workspace& workspace = invocation.workspace();
    if (invocation.given.contains("epoch")) throw UsageError("A bundle takes --weights, not --epoch.");
    BundleRequest request{.given = invocation.givenAmong(bundleDeclaration())};
    for (const std::string& run : invocation.lists.at("RUN")) request.runs.push_back(invocation.questioned(run));
    for (const std::string& view : invocation.lists["view"]) request.views.push_back(findView(workspace, view));
    for (const std::string& lesson : invocation.lists["lesson"])
        request.lessons.push_back(findLesson(workspace, lesson));
    if (invocation.given.value("all", false)) {
        request.runs = listRuns(workspace);
        std::ranges::reverse(request.runs);
        request.views = listViews(workspace);
        request.lessons = listLessons(workspace);
    }
    if (invocation.given.contains("answers"))
        request.answers =
            readCorpus(invocation.options.text("answers"), invocation.options.text("encoding")).asWritten();
    const Warnings warnings = BundlePreview(workspace, request).warnings;
    invocation.terminal.warn(warnings);
    const std::string path = invocation.options.text("out");
    const std::string contents = writeBundle(workspace, request, path, invocation.terminal.progress());
    invocation.terminal.say(fmt::format("The bundle holds {} by {}, in {}.", contents, usualAuthor(workspace),
                                        formatBytes(std::filesystem::file_size(path))));
    return {{{"path", path}, {"warnings", warnings}}, path + '\n'};
}

Reply importBundles(Invocation& invocation, const std::vector<Path>& paths) {
    Workspace& workspace = invocation.workspace();
    const bool alone = !is_directory(Path(invocation.arguments.at("PATH")));
    Json bundles = Json::array();
    Json refused = Json::array();
    std::vector<Run> runs;
    for (const Path& path : paths) {
        try {
            const ImportedBundle bundle = importBundle(workspace, path, invocation.terminal.progress());
            invocation.terminal.say(bundle.outcome());
            bundles.emplace_back(bundle.json())["path"] = path.string();
            std::ranges::copy(bundle.runs, std::back_inserter(runs));
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            if (alone) throw;
            // One student's broken file must not hold up the others.
            invocation.terminal.say(std::string("Error: ") + error.what());
            refused.push_back({{"path", path.string()}, {"message", error.what()}});
        }
    }
    if (invocation.given.contains("name") && runs.size() == 1) {
        renameRun(workspace, runs.front().id, invocation.options.text("name"));
        runs.front() = findRun(workspace, runs.front().id);
    } else if (invocation.given.contains("name")) {
        invocation.terminal.warn({"--name was not used, as it needs exactly one run."});
    }
    Reply reply{runs.empty() ? Json::object() : runJson(workspace, runs.front()),
                runs.empty() ? "" : runsTable(runs).toText(), refused.empty() ? Exit::Done : Exit::Failed};
    reply.json.update({{"bundles", bundles}, {"refused", refused}});
    return reply;
}

Reply trainIntoBundle(Invocation& invocation, const std::function<Reply()>& train) {
    if (invocation.options.flag("queue")) throw UsageError("--bundle trains now, so it takes no --queue.");
    const Path path = std::filesystem::absolute(invocation.options.text("bundle"));
    createFolder(path.parent_path());
    const OutputFile writable(path);  // // fail be written.
    QTemporaryDir own;
    if (!own.isValid()) throw Error("No temporary folder can be made: {}.", own.errorString().toStdString());
    invocation.useWorkspace(own.path().toStdString());
    Workspace& workspace = invocation.workspace();
    if (invocation.given.contains("inputs"))
        importBundle(workspace, invocation.options.text("inputs"), invocation.terminal.progress());
    Reply reply = train();
    if (!reply.json.contains("id")) return reply;
    try {
        const Run run = findRun(workspace, reply.json.at("id"));
        writeBundle(workspace, {.runs = {run}, .given = {{"author", invocation.options.text("author")}}}, path);
    } catch (const Error& error) {
        own.setAutoRemove(false);
        throw Error("{} The run is kept in the workspace {}.", error.what(), own.path().toStdString());
    }
    if (reply.exit == Exit::Interrupted) invocation.terminal.say("Import the bundle first.");
    reply.json["bundle"] = path.string();
    return reply;
}

std::vector<Command> bundleCommands() {
    return {{.name = "bundle",
             .help = "Put runs, their corpora, views and lessons into one file, which import reads.",
             .arguments = {{"RUN", "Runs to put in.", false, true}},
             .options = Declaration{textOption("out", "The file to write, usually ending in .lexiscope."),
                                    textOption("view", "A saved view, with its runs. Give it again for more."),
                                    textOption("lesson", "A lesson, with its runs. Give it again for more."),
                                    switchOption("all", "Every run, view and lesson of the workspace."),
                                    textOption("answers", "A text file of your written answers."), encodingSetting()} +
                        bundleDeclaration(),
             .requiredOptions = {"out"},
             .run = exportBundle},
            {.name = "answers", .help = "Print the written answers that came in bundles.", .run = printAnswers}};
}

}  // namespace lexiscope::cli
