// Generates the manual page and shell completions from the commands' declarations.

#include <algorithm>

#include "app/cli/command.h"
#include "core/base/strings.h"
#include "core/lessons/shelf.h"
#include "core/store/starters.h"
#include "core/text/builtin.h"

namespace lexiscope::cli {
namespace {

std::string roffText(const std::string& text) {
    QString escaped = "\\&";
    for (const char32_t letter : qString(text).toStdU32String()) {
        escaped += letter == '\\'  ? QString("\\e")
                   : letter == '-' ? QString("\\-")
                   : letter < 128  ? QString(QChar(letter))
                                   : "\\[u" + QString::number(letter, 16).toUpper().rightJustified(4, '0') + ']';
    }
    return escaped.toStdString();
}

std::string manualEntry(const Command& command, const std::string& before) {
    std::string usage = before + command.name;
    for (const Argument& argument : command.arguments) {
        const std::string name = argument.name + (argument.repeats ? "..." : "");
        usage += ' ' + (argument.required ? name : '[' + name + ']');
    }
    // Each model has dozens of settings, so the manual leaves them to the model's --help.
    const bool ofModels = std::ranges::count(command.subcommands, "skipgram", &Command::name) > 0;
    std::string entry =
        fmt::format(".SS {}\n{}\n", roffText(usage + (ofModels ? " MODEL" : "")), roffText(command.help));
    const auto item = [&](const std::string& term, const std::string& help) {
        entry += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roffText(term), roffText(help));
    };
    for (const Argument& argument : command.arguments) item(argument.name, argument.help);
    for (const Setting& option : command.name == "duplicate" ? Declaration() : command.options)
        item(flagOf(option) + ' ' + valueNameOf(option), option.help);
    for (const Command& each : command.subcommands) {
        if (command.name == "train") item(each.name, each.help);
        if (!ofModels) entry += manualEntry(each, command.name + ' ');
    }
    return entry;
}

Reply printManual(Invocation& /*invocation*/) {
    std::string page = R"(.TH LEXISCOPE\-CLI 1 "" "Lexiscope )" LEXISCOPE_VERSION R"("
.SH NAME
lexiscope\-cli \- train word vectors and language models, question them, and keep every run
.SH SYNOPSIS
.B lexiscope\-cli
.IR COMMAND " [" ARGUMENTS "] [\fB\-\-workspace\fP " DIR "] [\fB\-\-json\fP]"
.SH DESCRIPTION
The workspace is \fB\-\-workspace\fR, else \fB$LEXISCOPE_WORKSPACE\fR, else \fIlexiscope\fR in your data folder.
With \fB\-\-json\fR, standard output is one JSON value.
Progress, warnings and errors go to standard error.
.SH COMMANDS
)";
    for (const Command& command : allCommands()) page += manualEntry(command, "");
    page += R"(.SH EXIT STATUS
0 if done, 1 if refused or failed, 2 for wrong usage, and 130 if interrupted.
.SH SEE ALSO
.BR lexiscope (1)
)";
    return {{{"manual", page}}, page};
}

template <typename Items, typename NameOf>
void addNames(std::vector<std::string>& names, const Items& items, NameOf nameOf) {
    std::ranges::transform(items, std::back_inserter(names), nameOf);
}

/// Returns the completions of an argument or an option's value. File names are left to the shell.
std::vector<std::string> valuesFor(Invocation& invocation, const std::string& name) {
    const auto isOneOf = [&](const QStringList& names) { return names.contains(qString(name)); };
    std::vector<std::string> values;
    if (isOneOf({"RUN", "OTHER", "base", "vectors", "draft", "judge", "twin"})) {
        if (exists(invocation.workspaceFolder / "workspace.sqlite"))
            addNames(values, listRuns(invocation.workspace()), &Run::name);
        addNames(values, listStarters(), [](const Starter& starter) { return starter.run().id; });
    }
    if (isOneOf({"LESSON", "lesson"})) addNames(values, builtinLessons(), &Lesson::name);
    if (isOneOf({"SRC", "corpus", "task", "valid", "test"})) {
        addNames(values, builtinCorpora(), &Builtin::source);
        addNames(values, builtinTasks(), &Builtin::source);
    }
    return values;
}

std::vector<std::string> candidatesFor(Invocation& invocation, const std::vector<std::string>& words) {
    Command command{.subcommands = allCommands()};
    const Declaration shared{textOption("workspace", ""), switchOption("json", ""), switchOption("help", "")};
    std::optional<Setting> awaited;
    size_t arguments = 0;
    for (const std::string& word : std::span(words).first(words.size() - 1)) {
        const Declaration options = command.options + shared;
        const auto option = std::ranges::find(options, word, flagOf);
        const auto inner = std::ranges::find(command.subcommands, word, &Command::name);
        if (awaited) {
            if (awaited->name == "workspace") invocation.workspaceFolder = word;
            awaited.reset();
        } else if (option != options.end()) {
            if (!option->initial.is_boolean()) awaited = *option;
        } else if (inner != command.subcommands.end()) {
            command = Command(*inner);
        } else if (!word.starts_with('-')) {
            ++arguments;
        }
    }
    if (awaited) return awaited->choices.empty() ? valuesFor(invocation, awaited->name) : awaited->choices;
    std::vector<std::string> names;
    if (words.back().starts_with('-')) {
        addNames(names, command.options + shared, flagOf);
    } else if (arguments < command.arguments.size() ||
               (!command.arguments.empty() && command.arguments.back().repeats)) {
        names = valuesFor(invocation, command.arguments[std::min(arguments, command.arguments.size() - 1)].name);
    } else {
        addNames(names, command.subcommands, &Command::name);
    }
    return names;
}

Reply complete(Invocation& invocation) {
    std::vector<std::string> words = invocation.lists.at("WORD");
    words.push_back(invocation.options.text("start"));
    std::vector<std::string> found = candidatesFor(invocation, words);
    // A source is usually a file, so built-in sources are offered only once a letter has been typed.
    std::erase_if(found, [&](const std::string& each) {
        return !each.starts_with(words.back()) || (each.starts_with(builtinPrefix) && words.back().empty());
    });
    return {found, found.empty() ? "" : join(found, "\n") + '\n'};
}

}  // namespace

std::vector<Command> shellCommands() {
    return {{.name = "manual", .help = "Print the manual page, for man.", .run = printManual},
            {.name = "complete",
             .help = "List the words that could come next, for a shell.",
             .arguments = {{"WORD", "The words so far, after --.", false, true}},
             .options = {textOption("start", "What is typed of the next word.")},
             .run = complete}};
}

}  // namespace lexiscope::cli
