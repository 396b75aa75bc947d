#pragma once

#include "core/queries/attention/picture.h"
#include "views/pages/panel.h"
#include "views/pages/query_card.h"
#include "views/plots/picture_row.h"
#include "views/widgets/chips.h"
#include "views/widgets/settings_form.h"
#include "views/widgets/table_figure.h"

namespace lexiscope {

/// Shows non-local means denoising as attention between the patches of a picture.
class PicturePanel : public Panel {
public:
    PicturePanel();

    /// Reads the settings of patchDeclaration() from the choices, and the optional "picture", "scope" and pixel "at".
    void ask(const Inquiry& inquiry) override;

private:
    void present(const PictureQuery& found, const Json& choices);

    SettingsForm* form_ = makeForm();
    Chips* scope_ = new Chips("Scope", {{"local", "Local"}, {"global", "Global"}}, setterOf("scope"));
    QPushButton* drawn_ = makeButton("Use the drawn one", "link", [this] {
        Q_EMIT chosen({{"picture", nullptr}, {"at", nullptr}});
    });
    PictureRow* pictures_ = new PictureRow;
    TableFigure* table_ = new TableFigure;
    QueryCard* picturesCard_ = new QueryCard("Patches attend to those that look alike", pictures_);
    QueryCard* tableCard_ = new QueryCard("Local against global", table_);
};

}  // namespace lexiscope
