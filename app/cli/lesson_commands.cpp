#include <thread>

#include "app/cli/command.h"
#include "core/base/text_reader.h"
#include "core/lessons/findings.h"
#include "core/lessons/handouts.h"
#include "core/lessons/shelf.h"
#include "core/store/starters.h"

namespace lexiscope::cli {
namespace {

Lesson namedLesson(Invocation& invocation) {
    Workspace& workspace = invocation.workspace();
    return onOwnCorpus(workspace, findLesson(workspace, invocation.arguments.at("LESSON")),
                       invocation.given.value("corpus", ""), invocation.given.value("encoding", "utf-8"));
}

Json lessonJson(const Preparation& preparation) {
    const Lesson& lesson = preparation.lesson();
    return {{"name", lesson.name},
            {"number", lesson.number > 0 ? Json(lesson.number) : Json()},
            {"title", lesson.title},
            {"summary", lesson.summary},
            {"steps", lesson.steps.size()},
            {"runs", preparation.wanted()},
            {"prepared", preparation.isReady()},
            {"seconds_left", preparation.secondsLeft()}};
}

Reply listAllLessons(Invocation& invocation) {
    Workspace& workspace = invocation.workspace();
    const std::vector<Run> runs = listRunsAndStarters(workspace);
    Reply reply{Json::array(), {}};
    Table table{{"No.", "Name", "Title", "Steps", "To prepare"}};
    for (const Lesson& lesson : listLessons(workspace)) {
        const Preparation preparation(workspace, lesson, runs);
        reply.json.push_back(lessonJson(preparation));
        table.rows.push_back({lesson.number > 0 ? Cell::integer(lesson.number) : Cell::figure(""), lesson.name,
                              lesson.title, Cell::integer(lesson.steps.size()), preparation.state()});
    }
    reply.text = table.toText();
    return reply;
}

Reply lessonReply(Invocation& invocation, const Lesson& lesson) {
    const Preparation preparation(invocation.workspace(), lesson);
    Reply reply{lessonJson(preparation), fmt::format("{} ({})\n", lesson.title, preparation.state())};
    reply.json["content"] = lesson.content;
    for (size_t number = 1; const LessonStep& step : lesson.steps)
        reply.text +=
            fmt::format("{:3}  {}{}\n", number++, step.title, step.claim ? ". Claim: " + step.claim->says : "");
    return reply;
}

Reply showLesson(Invocation& invocation) {
    const Lesson lesson = namedLesson(invocation);
    if (invocation.given.contains("out")) writeFile(invocation.options.text("out"), toText(lesson.content, 2) + '\n');
    return lessonReply(invocation, lesson);
}

void trainForLesson(Invocation& invocation, Run run) {
    Workspace& workspace = invocation.workspace();
    invocation.terminal.say("Training " + inQuotes(run.name));
    // An open window may already be training the run.
    for (; run.status == Status::Running; run = findRun(workspace, run.id)) {
        invocation.terminal.progress().step("Waiting for its trainer", run.summary.fraction);
        std::this_thread::sleep_for(std::chrono::milliseconds(200));
    }
    if (run.status != Status::Finished) run = resumeRun(workspace, run.id, watcherFor(invocation.terminal));
    if (run.status == Status::Failed) throw Error("{} failed: {}", inQuotes(run.name), run.message);
    if (run.status == Status::Finished) return;
    invocation.terminal.say("Stopped. The same command goes on from here.");
    throw Cancelled();
}

Reply runLesson(Invocation& invocation) {
    const Stopwatch watch;
    Workspace& workspace = invocation.workspace();
    const Progress progress = invocation.terminal.progress();
    Preparation preparation(workspace, namedLesson(invocation));
    const Lesson& lesson = preparation.lesson();
    const Path out = invocation.options.text("out");
    if (!out.empty()) createFolder(out);
    invocation.terminal.say(
        fmt::format("{}: {}, {}.", lesson.title, countOf(preparation.wanted(), "run"), preparation.state()));
    preparation.complete(workspace, progress, [&](const Run& run) { trainForLesson(invocation, run); });

    Reply reply{{{"name", lesson.name}, {"title", lesson.title}, {"findings", Json::array()}, {"runs", Json::array()}},
                {}};
    {
        // This scope frees the models before a second process loads them to draw the hand-outs.
        ModelCache cache(workspace.folder());
        for (size_t number = 0; const std::optional<Finding>& finding : findingsOf(cache, preparation, progress)) {
            const std::string& title = lesson.steps[number++].title;
            if (!finding) continue;
            reply.json["findings"].emplace_back(Json{{"step", number}, {"title", title}}).update(finding->json());
            reply.text += fmt::format("{}. {}\n   {}\n   {}. {} {}\n", number, title, finding->claim.says,
                                      capitalised(verdictName(finding->verdict)), finding->measured(), finding->basis);
        }
    }
    for (const Run& run : preparation.runs())
        reply.json["runs"].push_back({{"id", run.id}, {"name", run.name}, {"seconds", run.summary.seconds}});
    if (!out.empty()) {
        requestHandouts(workspace.folder(), lesson, out, progress);
        for (const std::string kind : {"pdf", "html"}) {
            reply.json[kind] = handoutPath(lesson, out, '.' + kind).string();
            reply.text += handoutPath(lesson, out, '.' + kind).string() + '\n';
        }
    }
    reply.json["seconds"] = watch.seconds();
    return reply;
}

Reply newLesson(Invocation& invocation) {
    Workspace& workspace = invocation.workspace();
    Json content = Lesson::blank(invocation.arguments.at("TITLE"));
    for (const std::string& view : invocation.lists["VIEW"])
        content["steps"].push_back(stepFromView(workspace, findView(workspace, view), Json::object()));
    return lessonReply(invocation, addLesson(workspace, content));
}

Declaration noteOptions() {
    return {textOption("title", "The step's title; or with neither --step nor --view, the lesson's."),
            textOption("text", "The step's notes."), textOption("equation", "The step's equation, as plain text."),
            textOption("try", "A question to try.")};
}

Reply editLesson(Invocation& invocation) {
    Workspace& workspace = invocation.workspace();
    const Settings& options = invocation.options;
    const Lesson lesson = namedLesson(invocation);
    Json content = lesson.content;
    Json& steps = content.emplace("steps", Json::array()).first.value();
    Json notes = invocation.givenAmong(noteOptions());
    size_t step = options.count("step");
    if (step > steps.size()) throw UsageError("This lesson has {}.", countOf(steps.size(), "step"));
    if (invocation.given.contains("view")) {
        if (step > 0) throw UsageError("--view adds a step, so it takes no --step. Place it with --move-to.");
        steps.push_back(stepFromView(workspace, findView(workspace, options.text("view")), notes));
        step = steps.size();
    }
    if (step > 0) {
        steps[step - 1].update(notes);
        if (options.flag("remove")) steps.erase(step - 1);
        if (!options.flag("remove") && options.count("move-to") > 0)
            content = withStepMoved(content, step - 1, options.count("move-to") - 1);
    } else if (invocation.given.size() == 1 && notes.contains("title")) {
        content.update(notes);
    } else {
        throw UsageError("Give --view to add a step, --step to change one, or --title alone to rename the lesson.");
    }
    return lessonReply(invocation, saveLesson(workspace, lesson, content));
}

Reply deleteNamedLesson(Invocation& invocation) {
    const Lesson lesson = namedLesson(invocation);
    if (isId(lesson.reference) && !invocation.options.flag("yes") &&
        !invocation.terminal.confirm("Delete " + inQuotes(lesson.title) + " for good?"))
        throw Error("{} was not deleted. Confirm with --yes.", inQuotes(lesson.title));
    removeLesson(invocation.workspace(), lesson);
    return {{{"deleted", lesson.name}}, "Deleted " + inQuotes(lesson.title) + ".\n"};
}

}  // namespace

std::vector<Command> lessonCommands() {
    const Argument lesson{"LESSON", "A lesson's name or number, or a lesson file."};
    std::vector<Command> actions{
        {.name = "list", .help = "List the lessons, and how long each takes to prepare.", .run = listAllLessons},
        {.name = "run",
         .help = "Train what a lesson lacks, test its claims, and write its hand-outs.",
         .arguments = {lesson},
         .options = {textOption("out", "The folder for the PDF and HTML hand-outs. Without it, none are made."),
                     textOption(
                         "corpus",
                         "Your own text in place of the lesson's: a file, a folder, builtin:NAME or corpus:NAME."),
                     encodingSetting()},
         .run = runLesson},
        {.name = "show",
         .help = "List a lesson's steps.",
         .arguments = {lesson},
         .options = {textOption("out", "Write the lesson to a file.")},
         .run = showLesson},
        {.name = "new",
         .help = "Make a lesson from saved views.",
         .arguments = {{"TITLE", "Its title."}, {"VIEW", "A saved view for each step.", false, true}},
         .run = newLesson},
        {.name = "add",
         .help = "Check a lesson file, and add it to the workspace.",
         .arguments = {{"FILE", "The lesson file."}},
         .run =
             [](Invocation& invocation) {
                 const Lesson read = Lesson::read(invocation.arguments.at("FILE"));
                 return lessonReply(invocation, addLesson(invocation.workspace(), read.content));
             }},
        {.name = "edit",
         .help = "Add, change, move or remove a step. A built-in lesson is copied first.",
         .arguments = {lesson},
         .options = Declaration{textOption("view", "Add a step that shows this saved view."),
                                countOption("step", 0, "The step to change, from 1.")} +
                    noteOptions() +
                    Declaration{countOption("move-to", 0, "The step's new position, from 1."),
                                switchOption("remove", "Remove the step.")},
         .run = editLesson},
        {.name = "delete",
         .help = "Delete a lesson of your own. Its runs stay.",
         .arguments = {lesson},
         .options = {switchOption("yes", "Do not ask first.")},
         .run = deleteNamedLesson}};
    return {{.name = "lesson",
             .help = "List, run, make and edit lessons.",
             .run = listAllLessons,
             .subcommands = std::move(actions)}};
}

}  // namespace lexiscope::cli
