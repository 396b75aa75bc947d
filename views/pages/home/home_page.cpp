#include "views/pages/home/home_page.h"

#include <QMenu>

#include "core/eval/word_query.h"
#include "core/runs/command_line.h"
#include "core/runs/run_report.h"
#include "core/store/check.h"
#include "core/store/starters.h"
#include "core/text/builtin.h"
#include "views/pages/bundle_actions.h"
#include "views/pages/offers.h"

namespace lexiscope {

HomePage::HomePage(Session& session) : Page(session, "home", "Home", "How do machines learn language?") {
    auto* hero = new Card("Start here");
    hero->setContentsMargins(14, 14, 14, 14);
    hero->addBelow(makeLabel(QString("Can a machine work out %1?").arg(exampleAnalogy), "hero", Wrap::Yes));
    hero->addBelow(makeLabel(
        "Lexiscope lets you look inside small models of language, and train them on your own machine. Its starter "
        "models have read Wikipedia, and answer at once. Your own word vectors learn from five million words of "
        "dictionary definitions in seconds. Nothing is downloaded, and every run is kept.",
        "lead", Wrap::Yes));
    QPushButton* ask = makeButton("Ask the starter vectors", "primary", [&session] {
        Q_EMIT session.navigate({"words", {starterVectors}, exampleAnalogy});
    });
    const bool hasStarter = session.run(starterVectors) != nullptr;
    Offer own = vectorsOffer();
    if (hasStarter) own.view.runs = {starterVectors};
    auto* buttons = new OfferRow(session, own, ask);
    ask->setVisible(hasStarter);
    setFocusProxy(hasStarter ? static_cast<QWidget*>(ask) : buttons);
    hero->addBelow(buttons);
    hero->addBelow(makeLabel(qString(builtinCorpora().front().credit), "caption", Wrap::Yes));

    runsCard_->setCaption("Newest first · choose one to open it");
    QPushButton* handIn =
        makeButton("Make a bundle…", "link", [this, &session] { askAndWriteBundle(session, *action_, {}); });
    handIn->setToolTip("Runs, views and lessons in one file, to hand in or share");
    QPushButton* bring = makeButton("Import bundles", "link");
    bring->setMenu(new QMenu(this));
    bring->menu()->addAction("Files…", this, [this] { askAndImportBundles(*action_); });
    bring->menu()->addAction("A folder of them…", this, [this] { askAndImportFolder(*action_); });
    QPushButton* check = makeButton("Check", "link", [this] {
        action_->start(
            [](Workspace& workspace, const Progress& progress) {
                return WorkspaceCheck(workspace, WorkspaceCheck::LeftOvers::Clear, progress);
            },
            [this](const WorkspaceCheck& found) {
                action_->say(qString(found.report()), found.problems.empty() ? "caption" : "error");
            });
    });
    check->setToolTip("Verify every file of the workspace, and clear what crashes have left behind");
    runsCard_->addBelow(action_);
    runsCard_->addBelow(wrapLayout(makeFlow({check, nullptr, handIn, bring})));
    viewsCard_->setCaption("Pages as you left them · choose one to open it");
    viewsCard_->addBelow(wrapLayout(makeFlow({nullptr, deleteView_})));
    deleteView_->setMenu(new QMenu(this));
    connect(deleteView_->menu(), &QMenu::aboutToShow, this, &HomePage::listViewsToDelete);
    connect(runs_, &TableFigure::picked, this, [this](int row) { pickRun(this->session().runs().at(row).id); });
    connect(views_, &TableFigure::picked, this,
            [this](int row) { Q_EMIT this->session().navigate(this->session().views().at(row).state); });

    setLayout(makeColumn({hero, {makeRow({{runsCard_, 1}, {viewsCard_, 1}}, 14), 1}}));
}

void HomePage::receive(const std::vector<Path>& bundles) {
    importBundlesAt(*action_, bundles);
}

void HomePage::refresh() {
    Table runs{{"Name", "Author", "Model", "State"}};
    for (const Run& run : session().listedRuns())
        runs.rows.push_back({run.name, run.author, run.model, runHeadline(run)});
    if (std::ranges::all_of(session().runs(), &std::string::empty, &Run::author)) runs.eraseColumn("Author");
    runs_->setTable(runs, coloursOf(session().listedRuns()));
    runs.rows.empty() ? runsCard_->showMessage("No runs yet. The button above makes the first.")
                      : runsCard_->showFigure();

    Table views{{"Name", "Page", "Text"}};
    for (const SavedView& view : session().views()) views.rows.push_back({view.name, view.state.page, view.state.text});
    views_->setTable(views);
    views.rows.empty() ? viewsCard_->showMessage("None yet. Save view, at the top of every page, keeps one here.")
                       : viewsCard_->showFigure();
    deleteView_->setVisible(!views.rows.empty());
}

void HomePage::listViewsToDelete() {
    deleteView_->menu()->clear();
    for (const SavedView& view : session().views()) {
        deleteView_->menu()->addAction(qString(view.name).replace('&', "&&"), this, [this, view] {
            if (!confirm(this, qString(fmt::format("Delete the view {}?", inQuotes(view.name))), "Its runs stay.",
                         "Delete"))
                return;
            session().change([id = view.id](Workspace& workspace) { deleteView(workspace, id); });
        });
    }
}

std::vector<std::string> HomePage::commands() const {
    const RunRequest first = vectorsOffer().request;
    return {commandLine(session().folder(), "train", {first.model}, {{"corpus", first.sources.at("train")}}),
            commandLine(session().folder(), "analogy", {first.model, exampleAnalogy})};
}

}  // namespace lexiscope
