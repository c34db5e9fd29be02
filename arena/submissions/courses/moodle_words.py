"""This module holds the words of Moodle's grading worksheet, as its language packs have them."""

# ruff: noqa: RUF001

import re
from typing import NamedTuple

from arena.spreadsheet import heading


class _Language(NamedTuple):
    participant: str
    status_heading: str
    group_heading: str
    id_number_heading: str
    email_heading: str
    default_group: str
    submitted: str
    late: str
    """The # stands for the time by which the work was late."""
    extension: str


_WORDS = {
    "en": "Participant|Status|Group|ID number|Email address|Default group|"
    "Submitted for grading|# late|Extension granted until",
    "ca": "Participant|Estat|Grup|Número ID|Adreça electrònica|Grup per defecte|"
    "S'ha tramès per qualificar|# tard|Pròrroga concedida fins",
    "de": "Teilnehmer/in|Status|Gruppe|ID-Nummer|E-Mail-Adresse|Standard-Gruppe|"
    "Zur Bewertung abgegeben|# zu spät|Verlängertes Abgabeende bis",
    "el": "Συμμετέχων|Κατάσταση|Ομάδα|Αναγνωριστικός αριθμός|Διεύθυνση ηλε.ταχυδρομείου|"
    "Προεπιλεγμένη ομάδα|"
    "Υποβλήθηκε για βαθμολόγηση|# αργά|Παραχωρήθηκε παράταση μέχρι",
    "es": "Participante|Estado|Grupo|Número de ID|Dirección de correo|Grupo predeterminado|"
    "Enviado para calificar|# después|Plazo ampliado hasta",
    "eu": "Partaidea|Egoera|Taldea|ID zenbakia|Helbide elektronikoa|Talde lehenetsia|"
    "Kalifikatua izan dadin bidalita|# beranduago|Epearen luzapena",
    "fr": "Participant|Statut|Groupe|Numéro d’identification|Adresse de courriel|Groupe par défaut|"
    "Remis pour évaluation|En retard de #|Prolongation accordée",
    "gl": "Participante|Estado|Grupo|Número ID|Enderezo de correo|Grupo predeterminado|"
    "Entregado para cualificacións|# fora de prazo|Outorgouse unha ampliación ata",
    "it": "Partecipante|Stato|Gruppo|Codice identificativo|Indirizzo email|Gruppo di default|"
    "Consegnato per la valutazione|# in ritardo|Proroga concessa fino a",
    "ja": "参加者|ステータス|グループ|IDナンバ|メールアドレス|デフォルトグループ|"
    "評定のために提出済み|# 遅く提出|次の日時まで延長が許可されました",
    "ko": "참가자|상태|그룹|id 번호|이메일 주소|기본 모둠|"
    "채점을 위해 제출되었습니다.|# 늦음|까지 연장되었습니다",
    "lt": "Dalyvis|Būsena|Grupė|ID numeris|El. pašto adresas|Numatyta grupė|"
    "Pateikta vertinimui|# vėluojama|Darbo įkėlimas pratęstas iki",
    "nl": "Deelnemer|Status|Groep|Nummer (ID)|E-mailadres|Standaard groep|"
    "Opdracht ingestuurd om te beoordelen|# laat|Extra tijd gegeven tot",
    "pt": "Participante|Estado|Grupo|Número de identificação (ID)|E-mail|Grupo predefinido|"
    "Submetido para avaliação|'#' atrasado|Prazo prolongado até",
    "ro": "Participant|Status|Grup|Număr ID|Adresa de e-mail|Grup implicit|"
    "Trimis pentru notare|# întârziere|Extindere acordată până la",
    "ru": "Участник|Статус|Группы|Индивидуальный номер|Адрес электронной почты|Группа по умолчанию|"
    "Отправлено для оценивания|Срок выполнения закончился # назад|Продлено до",
    "sv": "Deltagare|Status|Grupp|ID nummer|E-postadress|Standardgrupp|"
    "Inlämnad för betygsättning|# sent|Förlängning beviljad till",
    "tr": "Katılımcı|Durum|Grup|ID numarası|E-posta adresi|Varsayılan grup|"
    "Not verilmesi için gönderildi|# sonrası|Şu zamana kadar ek süre tanındı",
    "uk": "Учасник|Статус|Група|Індивідуальний номер|Електронна пошта|Типова група|"
    "Здано на оцінення|Здано на # пізніше|Продовжено до",
    "zh": "参与人|状态|小组|学号|电子邮件地址|默认小组|已提交请评分|迟#|延期到",
}
_LANGUAGES = [_Language(*words.casefold().split("|")) for words in _WORDS.values()]

STATUS = tuple(heading(language.status_heading) for language in _LANGUAGES)
GROUP = tuple(heading(language.group_heading) for language in _LANGUAGES)
ID_NUMBER = (
    *(heading(language.id_number_heading) for language in _LANGUAGES),
    "numéro d'identification",
)
EMAIL = tuple(heading(language.email_heading) for language in _LANGUAGES)

# The words in quotes are from folders' names, other releases and regional variants.
_PARTICIPANTS = {language.participant for language in _LANGUAGES}
_PARTICIPANTS |= {"teilnehmer", "teilnehmerin", "Συμμετέχοντας".casefold()}
_DEFAULT_GROUPS = {language.default_group for language in _LANGUAGES}
_DEFAULT_GROUPS |= {"default team", "standardgruppe", "grupo padrão", "förvald grupp"}
_LATE_FORMS = (
    *(language.late for language in _LANGUAGES),
    "# später",
    "# de retraso",
    "# atrasado",
)
_LATE = re.compile("|".join(re.escape(form).replace(r"\#", r"\d.*") for form in _LATE_FORMS))


def is_participant(word: str) -> bool:
    """Return whether Moodle puts this word before a number."""
    return word.strip().casefold() in _PARTICIPANTS


def is_real_group(name: str) -> bool:
    """Return False for the default group, and for the sentence that says why there is no group."""
    is_sentence = name.endswith((".", "。")) and len(name) > 25
    return bool(name) and name.casefold() not in _DEFAULT_GROUPS and not is_sentence


def is_late(status: str) -> bool | None:
    """Return whether a status says that the work was late, or None if it does not tell.

    Moodle has already allowed for an extension when it calls work late.
    """
    first, *remarks = (part.strip(" -") for part in status[:1000].casefold().split(" - "))
    if any(map(_LATE.fullmatch, remarks)):
        return True
    extensions = [language.extension for language in _LANGUAGES if language.submitted == first]
    timed = (remark for remark in remarks if re.search(r"\d", remark))
    is_understood = all(any(words in remark for words in extensions) for remark in timed)
    return False if extensions and is_understood else None
