#include "views/pages/compare/marks_card.h"

#include "core/queries/compare/mark.h"
#include "core/queries/words/scores.h"
#include "views/pages/bundle_actions.h"
#include "views/pages/page.h"

namespace lexiscope {

MarksCard::MarksCard(Session& session, std::function<void(const std::string&)> onChosen, TableFigure* table)
    : QueryCard("Marks", table), session_(session), table_(table), test_(makeCombo("Test", onChosen)) {
    setCaption("Every run that came in a bundle, scored on one test");
    auto* action = new BackgroundAction(session);
    QPushButton* file =
        makeFileButton("Test file…", "", "A text, labelled examples, analogies or rated pairs", std::move(onChosen));
    test_->setMinimumContentsLength(30);
    addAbove(wrapLayout(makeFlow({test_, file, nullptr, makeButton("Import a folder of bundles…", "link", [action] {
                                      askAndImportFolder(*action);
                                  })})));
    addAbove(action);
}

void MarksCard::showMarks(const Inquiry& inquiry) {
    const std::vector<Run> runs = handedIn(session_.runs());
    const std::string source = inquiry.choice("marked-on");
    std::vector<Option> options{{"", "Choose a test…"}};
    for (const auto list : {corpusOptions, taskOptions})
        std::ranges::copy(list(session_, {}), std::back_inserter(options));
    for (const std::string& set : availableSets(session_.folder()))
        options.push_back({set, qString(lexiscope::setTitle(set))});
    std::erase_if(options, [&](const Option& option) { return option.value.empty() && &option != options.data(); });
    if (std::ranges::count(options, source, &Option::value) == 0)
        options.push_back({source, qString(Path(source).filename().string())});
    showOptions(test_, options, source);
    if (runs.empty()) return showMessage("No runs have been handed in. Import the folder with the class's bundles.");
    if (source.empty())
        return showMessage(qString(fmt::format("Choose the test for {}.", countOf(runs.size(), "run"))));
    CardRequest request = inquiry.requestAbout({}, {source});
    for (const Run& run : runs) request.revision.push_back({run.id, run.name, run.weights});
    ask<Marks>(request, [this](const Answer<Marks>& marks) {
        table_->setTable(marks->table());
        setNote(qString(marks->caveat()), "warning");
    });
}

}  // namespace lexiscope
