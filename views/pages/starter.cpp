#include "views/pages/starter.h"

#include <QDialog>
#include <QFileDialog>

#include "core/jobs/exchange.h"
#include "core/text/builtin.h"
#include "views/pages/page.h"
#include "views/widgets/settings_form.h"

namespace lexiscope {

RunRequest Starter::firstRequest() {
    return {.model = "skipgram", .sources = {{"train", builtinCorpora().front().source}}};
}

Starter::Starter(Session& session) {
    auto* action = new BackgroundAction(session);
    QPushButton* train = makeButton("Train word vectors", "primary", [&session, action] {
        action->enqueue(firstRequest(), nullptr, [&session](const Run& run) {
            Q_EMIT session.navigate({"words", {run.id}, exampleAnalogy});
        });
    });
    setFocusProxy(train);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 12, 0, 12);
    column->addLayout(
        makeRow({train, makeButton("Import vectors…", "link", [&session, action] { importVectors(session, *action); }),
                 nullptr},
                14));
    column->addWidget(action);
}

void importVectors(Session& session, BackgroundAction& action, const QString& file) {
    const QString path =
        !file.isEmpty() ? file
                        : QFileDialog::getOpenFileName(&action, "Import word2vec, GloVe, .vec or Projector vectors");
    if (path.isEmpty()) return;

    Json given = Json::object();
    QDialog dialog(&action);
    dialog.setWindowTitle("Import vectors");
    auto* form = new SettingsForm([&](const std::string& name, const std::string& text) { given[name] = text; });
    form->setDeclaration(importDeclaration());
    form->setValues(given);
    QPushButton* accept = makeButton("Import", "primary", [&] { dialog.accept(); });
    auto* column = new QVBoxLayout(&dialog);
    column->addWidget(makeLabel(QFileInfo(path).fileName(), "heading"));
    column->addWidget(
        makeLabel("Files list frequent words first, so the first 100000 are often enough. 0 reads all.", "caption"));
    column->addWidget(form);
    column->addLayout(makeRow({nullptr, makeButton("Cancel", "", [&] { dialog.reject(); }), accept}));
    accept->setDefault(true);
    if (dialog.exec() != QDialog::Accepted) return;

    action.start(
        [path, given](Workspace& workspace, const Progress& progress) {
            return importRun(workspace, path.toStdString(), {}, given, progress);
        },
        [&session](const Run& run) { Q_EMIT session.navigate(viewOfRun(run)); });
}

}  // namespace lexiscope
